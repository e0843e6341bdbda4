#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/compiling.h"
#include "cli/versioning.h"
#include "compiler/upkeep/collect.h"
#include "player/console.h"
#include "vm/file_stamp.h"
#include "vm/harmless.h"

namespace toco::cli {
namespace {

std::string describe_bytes(std::uint64_t bytes) {
  const double kibibytes = static_cast<double>(bytes) / 1024;
  return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes)
                          : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

void print_group(std::string_view heading, const std::vector<std::string>& lines) {
  if (!lines.empty()) print_result(fmt::format("{}\n", heading));
  for (const std::string& line : lines) print_result(fmt::format("  {}\n", harmless(line)));
}

void print_garbage(const upkeep::Garbage& garbage) {
  std::vector<std::string> definitions;
  for (const auto& [title, forms] : garbage.definitions)
    definitions.push_back(forms == 1 ? title : fmt::format("{} ({} forms)", title, forms));
  print_group("Definitions that were replaced or removed", definitions);

  std::vector<std::string> assets = garbage.unused_assets;
  for (const std::string& name : garbage.old_assets) assets.push_back(name + " (an earlier copy)");
  print_group("Assets", assets);

  std::vector<std::string> history;
  for (const versions::Version& version : garbage.versions) {
    history.push_back(fmt::format("the version '{}' ({}, {})", version.name, versions::short_id(version.id),
                                  versions::date_of(version)));
  }
  if (garbage.steps > 0) history.push_back(fmt::format("steps to undo or redo: {}", garbage.steps));
  if (garbage.programs > 0)
    history.push_back(fmt::format("earlier states of the program: {}", garbage.programs));
  print_group("History", history);
}

int collect(const std::filesystem::path& project, bool remove, upkeep::Steps steps) {
  const std::int64_t before = stamp_of(project).size;
  const upkeep::Garbage garbage =
      remove ? upkeep::remove_garbage(project, steps) : upkeep::find_garbage(project, steps);
  print_garbage(garbage);
  if (remove) {
    print_result(fmt::format("Removed all that was unreachable. The file went from {} to {}.\n",
                             describe_bytes(before), describe_bytes(stamp_of(project).size)));
  } else if (garbage.records == 0 && garbage.unused_assets.empty()) {
    print_result("Nothing is unreachable.\n");
  } else {
    print_result(fmt::format("Unreachable: {} before compression. Add --remove to remove it for good.\n",
                             describe_bytes(garbage.bytes)));
  }
  return 0;
}

}  // namespace

Command gc_command() {
  struct Wishes {
    std::filesystem::path file;
    bool remove = false;
    bool undo = false;
  };
  const auto wishes = std::make_shared<Wishes>();
  return {"gc",
          "List what a project no longer needs, or remove it",
          {program_operand(wishes->file), flag("--remove", wishes->remove, "Remove it, and shrink the file"),
           flag("--undo", wishes->undo, "Count the editor's steps to undo and redo as not needed")},
          {{"toco gc game.tocodb", "List the unreachable definitions, assets and history"},
           {"toco gc game.tocodb --undo --remove", "Keep only the program, the branches and their assets"}},
          [wishes] {
            return collect(project_of(wishes->file), wishes->remove,
                           wishes->undo ? upkeep::Steps::Drop : upkeep::Steps::Keep);
          }};
}

}  // namespace toco::cli
