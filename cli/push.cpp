#include <fmt/core.h>

#include "cli/compiling.h"
#include "cli/sharing.h"
#include "cli/versioning.h"
#include "sharing/client.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

struct Wishes {
  fs::path file;
  std::optional<network::Address> address;
  std::optional<fs::path> token_file;
  std::optional<fs::path> state;
  bool allow_outside = false;
};

store::Value read_snapshot(const fs::path& file) {
  const std::string bytes = read_file(file);
  try {
    store::Value snapshot = store::from_stream(bytes);
    sharing::tick_of(snapshot);
    return snapshot;
  } catch (const Error& fault) {
    throw Error(fmt::format("cannot load the snapshot {}: {}", file.string(), fault.what()));
  }
}

int push(const Wishes& wishes) {
  open_repository(wishes.file, false);
  const std::optional<sharing::Token> token = sharing::find_token(wishes.token_file);
  if (!token) throw Error("a push needs the server's token: give --token-file, or set TOCO_TOKEN");
  const auto snapshot = wishes.state ? std::optional(read_snapshot(*wishes.state)) : std::nullopt;
  const sharing::Site site = site_of(wishes.file, {.allow_outside = wishes.allow_outside});
  print_transfer(sharing::push(site, *wishes.address, *token, snapshot, show_traffic), "Sent");
  return 0;
}

}  // namespace

Command push_command() {
  const auto wishes = std::make_shared<Wishes>();
  return {"push",
          "Send a project's new work to a server",
          {program_operand(wishes->file),
           required(address_option("ADDRESS", "", wishes->address, "The server's [HOST:]PORT")),
           path_option("--token-file", "F", wishes->token_file, "The server's token (default: $TOCO_TOKEN)"),
           path_option("--state", "SNAPSHOT", wishes->state, "Send this state too; both arrive as a branch"),
           outside_option(wishes->allow_outside)},
          {{"toco push game.toco 7000 --token-file ~/game.token", "Send what the server lacks"},
           {"toco push game.toco 7000 --state game.quicksave", "Show them where you are in the game"}},
          [wishes] { return push(*wishes); }};
}

}  // namespace toco::cli
