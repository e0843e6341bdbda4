#include <algorithm>
#include <array>
#include <string_view>

#include "cli/compiling.h"
#include "cli/sharing.h"
#include "player/console.h"
#include "sharing/client.h"

namespace toco::cli {
namespace {

/// The options of `toco run` that `--run` takes.
constexpr std::array<std::string_view, 7> for_running{"--headless", "--ticks",   "--print",     "--hash",
                                                      "--threads",  "--backend", "--screenshot"};

struct Wishes {
  std::optional<network::Address> address;
  std::filesystem::path file;
  Receiving receiving;
  bool runs = false;
  std::string game;  ///< The address of --join.
  Command run = run_command();
};

int pull(const Wishes& wishes) {
  const sharing::Transfer transfer =
      sharing::pull(*wishes.address, site_of(wishes.file, wishes.receiving), show_traffic);
  print_transfer(transfer, "Received");
  if (!wishes.runs) return 0;
  const auto give = [&](std::string_view option, const std::filesystem::path& value) {
    std::ranges::find(wishes.run.options, option, &Option::name)->read(value.string());
  };
  if (!wishes.game.empty()) {
    give("--join", wishes.game);
  } else if (transfer.landing.snapshot) {
    if (!transfer.landing.is_current)
      throw Error("nothing was run, since the state is not of your current program");
    give("--load", *transfer.landing.snapshot);
  }
  give("FILE", wishes.file);
  flush_results();
  return wishes.run.run();
}

}  // namespace

Command pull_command() {
  const auto wishes = std::make_shared<Wishes>();
  Options options{required(address_option("ADDRESS", "", wishes->address, "The server's [HOST:]PORT")),
                  required(path_option("FILE", "", wishes->file,
                                       "A program (.toco) or project (.tocodb); a new name gets a copy")),
                  flag("--run", wishes->runs, "Then run it, from the server's state if that runs")};
  options.push_back(
      needing("--run", text_option("--join", "HOST:PORT", wishes->game, "Join this network game with it")));
  for (const Option& option : wishes->run.options) {
    if (std::ranges::count(for_running, option.name) > 0) options.push_back(needing("--run", option));
  }
  return {"pull",
          "Fetch a served project, or a running program with its state",
          options + receiving_options(wishes->receiving),
          {{"toco pull 7000 copy/game.toco", "Make a copy of what is served on this machine, or update it"},
           {"toco pull 7000 copy/game.toco --run", "Go on from where `toco run --serve 7000` is"}},
          [wishes] { return pull(*wishes); }};
}

}  // namespace toco::cli
