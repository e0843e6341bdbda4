// The commands that move a project between machines, and what they share. docs/sharing.md describes them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "cli/commands.h"
#include "player/live.h"
#include "runtime/network/address.h"

namespace toco::sharing {
struct Site;
struct Traffic;
struct Transfer;
}  // namespace toco::sharing

namespace toco::cli {

Command serve_command();
Command pull_command();
Command push_command();

/// What a side that receives is willing to take.
struct Receiving {
  std::size_t limit = std::size_t{4} << 30;
  bool allow_outside = false;
};
Options receiving_options(Receiving& wishes);
Option outside_option(bool& allowed);

struct Serving {
  std::optional<network::Address> address;
  std::optional<std::filesystem::path> token_file;
  Receiving receiving;
};
/// The rows of `toco run` for serving.
Options serving_options(Serving& wishes);
/// Makes the run serve its program and state, if that is wished. Its builds must then have their sources.
void serve_run(const Serving& wishes, RunOptions& options, LiveHooks& hooks);

Option address_option(std::string name, std::string value, std::optional<network::Address>& target,
                      std::string help);

/// The site of a text or a project, which need not exist.
sharing::Site site_of(const std::filesystem::path& file, const Receiving& wishes = {});

/// Shows a transfer's progress on a terminal, now and then.
void show_traffic(const sharing::Traffic& traffic);
/// `verb` is `Received` or `Sent`.
void print_transfer(const sharing::Transfer& transfer, std::string_view verb);

}  // namespace toco::cli
