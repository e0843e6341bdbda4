#include "cli/versioning.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/assets/stock.h"
#include "compiler/inspect/survey.h"
#include "compiler/libraries/copies.h"
#include "compiler/text/load.h"
#include "player/console.h"
#include "vm/harmless.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using namespace player;
using versions::Difference;

std::map<std::string, store::Value> changed_assets(const fs::path& file, const fs::path& project) {
  std::error_code fault;
  const bool has_project = fs::exists(project, fault);
  std::vector<std::string> paths = has_project ? assets::kept_assets(project) : std::vector<std::string>{};
  Diagnostics diagnostics;
  const Project loaded = load_project(file, diagnostics);
  // A program with errors may not get as far as its assets, so those that the project has are looked at too.
  if (!is_incomplete(diagnostics)) {
    for (const std::string& path : survey(loaded, diagnostics).assets) paths.push_back(path);
  }
  // A project has all assets of a library, since it may be worked on without the files.
  for (const auto& [name, library] :
       file != project ? libraries::libraries_of(file) : libraries::Libraries{}) {
    for (const auto& [path, bytes] : library.files) {
      if (assets::looks_like_asset(path)) paths.push_back(libraries::prefix_of(name) + path);
    }
  }
  std::map<std::string, store::Value> changed;
  for (const std::string& path : std::set(paths.begin(), paths.end())) {
    const fs::path source = fs::absolute(file).parent_path() / path;
    if (!fs::is_regular_file(source, fault)) continue;
    try {
      const std::optional<assets::Imported> kept =
          has_project ? assets::kept_asset(project, path) : std::nullopt;
      if (!kept || !kept->is_fresh(source))
        changed[path] = assets::to_value(assets::import_asset(source, true));
    } catch (const Error& error) {
      print_warning(fmt::format("the asset '{}' was not imported: {}", path, error.what()));
    }
  }
  return changed;
}

Colour colour_of(Difference::Kind kind) {
  if (kind == Difference::Kind::Added) return Colour::Green;
  if (kind == Difference::Kind::Removed) return Colour::Red;
  return kind < Difference::Kind::Commented ? Colour::Yellow : Colour::Cyan;
}

void print_group(std::vector<const Difference*> group, std::string_view indent) {
  std::map<std::pair<std::string, std::string>, std::size_t> ranks;
  for (const Difference* each : group) ranks.try_emplace({each->module, each->place}, ranks.size());
  std::ranges::stable_sort(group, {},
                           [&](const Difference* each) { return ranks.at({each->module, each->place}); });
  std::string last;
  for (const Difference* each : group) {
    std::string heading = each->module.empty() ? "assets" : each->module;
    if (!each->place.empty()) heading += ": " + each->place;
    if (heading != std::exchange(last, heading)) print_result(fmt::format("{}{}\n", indent, harmless(last)));
    print_result(fmt::format("{}  {} {}\n", indent,
                             coloured_result(fmt::format("{:7}", name_of(each->kind)), colour_of(each->kind)),
                             harmless(each->what)));
  }
}

void print_side(std::string_view label, std::string_view text) {
  if (text.empty()) text = "(removed)";
  for (; !text.empty(); label = "") {
    const std::string_view line = text.substr(0, text.find('\n'));
    print_result(fmt::format("   {:7} {}\n", label, harmless(line)));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
}

}  // namespace

fs::path project_of(const fs::path& file) {
  return is_project_file(file) ? file : fs::path(file).replace_extension(".tocodb");
}

versions::Repository open_repository(const fs::path& file, bool fresh_assets) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored))
    throw Error(fmt::format("there is no file '{}'", file.string()));
  const fs::path project = project_of(file);
  return versions::Repository(
      {.project = project,
       .text = project == file ? std::nullopt : std::optional(file),
       .is_art = assets::looks_like_asset,
       .fresh_assets = fresh_assets ? changed_assets(file, project) : std::map<std::string, store::Value>{}});
}

void print_differences(const std::vector<Difference>& differences, bool moves, std::string_view indent) {
  std::vector<const Difference*> changed;
  std::vector<const Difference*> moved;
  for (const Difference& each : differences)
    (each.kind == Difference::Kind::Moved ? moved : changed).push_back(&each);
  print_group(changed, indent);
  if (moved.empty()) return;
  print_result(fmt::format("{}{}{} move{}{}\n", changed.empty() ? "" : "\n", indent, moved.size(),
                           moved.size() == 1 ? "" : "s", moves ? ":" : "; --moves lists them"));
  if (moves) print_group(moved, indent);
}

void print_conflicts(const std::vector<versions::Conflict>& conflicts) {
  for (std::size_t k = 0; k < conflicts.size(); ++k) {
    const versions::Conflict& conflict = conflicts[k];
    print_result(fmt::format("{} {}: {}\n", coloured_result(fmt::format("{}.", k + 1), Colour::Red),
                             harmless(conflict.module + ": " + conflict.title), describe(conflict.kind)));
    if (conflict.kind == versions::ConflictMark::Kind::NameTaken) {
      print_side("", conflict.ours);
    } else if (conflict.kind != versions::ConflictMark::Kind::Asset) {
      print_side("ours", conflict.ours);
      print_side("theirs", conflict.theirs);
    }
  }
}

int print_report(const versions::Repository::Report& report, const fs::path& file) {
  for (const std::string& note : report.notes) print_warning(note);
  print_result(harmless(report.summary) + (report.conflicts.empty() ? ".\n" : ". To resolve:\n"));
  if (report.conflicts.empty()) return 0;
  print_conflicts(report.conflicts);
  print_result(fmt::format("Choose with `toco resolve {} NUMBER --ours` or `--theirs`, or in the editor.\n",
                           harmless(file.string())));
  return 1;
}

}  // namespace toco::cli
