#include "cli/sharing.h"

#include <fmt/core.h>

#include <chrono>

#include "cli/versioning.h"
#include "compiler/assets/stock.h"
#include "player/console.h"
#include "sharing/client.h"
#include "vm/file_stamp.h"
#include "vm/harmless.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

std::string describe(const sharing::Traffic& traffic) {
  const auto bytes = static_cast<double>(traffic.bytes);
  const std::string size =
      bytes < 1e6 ? fmt::format("{:.1f} KB", bytes / 1e3) : fmt::format("{:.1f} MB", bytes / 1e6);
  return fmt::format("{} record{}, {}", traffic.records, traffic.records == 1 ? "" : "s", size);
}

}  // namespace

Options receiving_options(Receiving& wishes) {
  return {size_option("--limit", wishes.limit,
                      fmt::format("The most that one transfer may bring (default: {}G)", wishes.limit >> 30)),
          outside_option(wishes.allow_outside)};
}

Option outside_option(bool& allowed) {
  return flag("--allow-outside", allowed,
              "Let modules and assets travel that are hidden or outside the program's folder");
}

Option address_option(std::string name, std::string value, std::optional<network::Address>& target,
                      std::string help) {
  const auto read = [&target](const std::string& word) {
    try {
      target = network::parse_address(word);
    } catch (const Error& fault) {
      throw UsageError(fault.what());
    }
  };
  return {.name = std::move(name), .value = std::move(value), .help = std::move(help), .read = read};
}

sharing::Site site_of(const fs::path& file, const Receiving& wishes) {
  if (std::error_code ignored; fs::exists(file, ignored)
                                   ? !fs::is_regular_file(file, ignored)
                                   : file.extension() != ".toco" && file.extension() != ".tocodb")
    throw Error(fmt::format("'{}' is no file; name a program (.toco) or a project (.tocodb)", file.string()));
  const fs::path project = project_of(file);
  const auto open = [file, project] {
    if (const FileStamp stamp = stamp_of(file); stamp.exists() && !stamp.empty)
      return open_repository(file, true);
    return versions::Repository({.project = project,
                                 .text = project == file ? std::nullopt : std::optional(file),
                                 .is_art = assets::looks_like_asset});
  };
  return {file, project, open, wishes.limit, wishes.allow_outside};
}

void show_traffic(const sharing::Traffic& traffic) {
  using Clock = std::chrono::steady_clock;
  static Clock::time_point due;
  if (Clock::now() < due) return;
  due = Clock::now() + std::chrono::milliseconds(200);
  show_progress(describe(traffic));
}

void print_transfer(const sharing::Transfer& transfer, std::string_view verb) {
  for (const std::string& warning : transfer.landing.warnings) print_warning(harmless(warning));
  print_result(fmt::format("{} {}.\n", verb, describe(transfer.traffic)));
  for (const std::string& line : transfer.landing.lines) print_result(harmless(line) + ".\n");
}

}  // namespace toco::cli
