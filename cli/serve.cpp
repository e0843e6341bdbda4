#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "cli/compiling.h"
#include "cli/sharing.h"
#include "cli/versioning.h"
#include "compiler/build/make_folder.h"
#include "player/console.h"
#include "player/interrupt.h"
#include "sharing/served_game.h"
#include "vm/harmless.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

Options push_options(Serving& wishes) {
  const Option token =
      path_option("--token-file", "F", wishes.token_file,
                  "Take pushes that have the token in this file, which is made if it is missing (default: "
                  "$TOCO_TOKEN, or take none)");
  return Options{token} + receiving_options(wishes.receiving);
}

sharing::ServerOptions server_options(const fs::path& file, const Serving& wishes) {
  open_repository(file, false);
  sharing::Site site = site_of(file, wishes.receiving);
  sharing::keep_work(site);
  if (wishes.token_file) make_folder_for(*wishes.token_file);
  if (wishes.token_file && sharing::make_token(*wishes.token_file))
    print_note(fmt::format("Made a token in '{}'; whoever has a copy may push", wishes.token_file->string()));
  return {.site = std::move(site),
          .address = wishes.address.value_or(network::Address{}),
          .token = sharing::find_token(wishes.token_file),
          .report = print_note};
}

std::string announcement(const fs::path& file, const network::Address& address) {
  return fmt::format("Serving {} on {}\n", harmless(file.string()), to_string(address));
}

int serve(const fs::path& file, const Serving& wishes) {
  sharing::ServerOptions options = server_options(file, wishes);
  const Interruptible interruptible;
  const sharing::Server server(std::move(options));
  print_result(announcement(file, server.address()));
  flush_results();
  while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return 0;
}

}  // namespace

Options serving_options(Serving& wishes) {
  Options options{address_option("--serve", "[HOST:]PORT", wishes.address,
                                 "Let others pull the program with its state; 0 is any free port")};
  for (const Option& option : push_options(wishes)) options.push_back(needing("--serve", option));
  return options;
}

void serve_run(const Serving& wishes, RunOptions& options, LiveHooks& hooks) {
  if (!wishes.address) return;
  // With no end and at full speed, there would be no state worth pulling. A network game has its own clock.
  const bool paces = options.headless && !options.network.is_on();
  if (paces && !options.ticks) options.ticks = max_ticks;
  if (paces && !options.print && !options.hash) options.print = Print::None;
  hooks.device = [file = options.file, server = server_options(options.file, wishes),
                  paces](Session& session) {
    const sharing::ServedGame served = sharing::serve_game(session, server, paces);
    print_note(announcement(file, served.address));
    return served.device;
  };
}

Command serve_command() {
  const auto file = std::make_shared<fs::path>();
  const auto wishes = std::make_shared<Serving>();
  const Options own{program_operand(*file),
                    address_option("--listen", "[HOST:]PORT", wishes->address,
                                   "Where to wait (default: this machine alone, on any free port)")};
  return {"serve",
          "Let others pull a project, and with a token push to it",
          own + push_options(*wishes),
          {{"toco serve game.toco --listen 7000", "Serve it to this machine"},
           {"toco serve game.toco --listen 7000 --token-file ~/game.token", "Take pushes too"}},
          [file, wishes] { return serve(*file, *wishes); }};
}

}  // namespace toco::cli
