#include <fmt/core.h>

#include "cli/compiling.h"
#include "cli/version_commands.h"
#include "cli/versioning.h"
#include "player/console.h"
#include "vm/harmless.h"

namespace toco::cli {
namespace {

using versions::Repository;
using versions::Version;

void print_version(const Version& version, const versions::Head& head) {
  std::string branches;
  for (const auto& [name, tip] : head.branches) {
    if (tip == version.id) branches += " " + coloured_result("[" + harmless(name) + "]", Colour::Cyan);
  }
  const std::string name = version.automatic ? "(" + version.name + ")" : version.name;
  print_result(fmt::format("{}  {}  {}  {}{}\n",
                           coloured_result(versions::short_id(version.id), Colour::Yellow),
                           versions::date_of(version), harmless(version.author), harmless(name), branches));
}

void print_history(const std::filesystem::path& file, const std::string& definition) {
  const Repository repository = open_repository(file, false);
  const versions::Head head = repository.overview(false).head;
  for (const Repository::Touch& touch : repository.history_of(definition)) {
    if (touch.version) {
      print_version(*touch.version, head);
    } else {
      print_result("Changes that no version has yet\n");
    }
    print_differences(touch.differences, false, "    ");
  }
}

void print_log(const std::filesystem::path& file, bool all) {
  const Repository::Overview overview = open_repository(file, false).overview(all);
  if (overview.versions.empty())
    print_note(fmt::format("There are no versions yet. Make one with `toco commit {} NAME`.\n",
                           harmless(file.string())));
  if (overview.head.merging) print_note("A merge is under way; see `toco resolve`.\n");
  for (const Version& version : overview.versions) print_version(version, overview.head);
}

}  // namespace

Command commit_command() {
  const auto file = std::make_shared<std::filesystem::path>();
  const auto name = std::make_shared<std::string>();
  return {"commit",
          "Keep the program and its assets as a named version",
          {program_operand(*file), required(text_option("NAME", "", *name, "What to call the version"))},
          {{"toco commit game.toco \"First boss\"", "Make a version, in game.tocodb"}},
          [file, name] { return print_report(open_repository(*file, true).commit(*name), *file); }};
}

Command log_command() {
  struct Wishes {
    std::filesystem::path file;
    std::string definition;
    bool all = false;
  };
  const auto wishes = std::make_shared<Wishes>();
  return {"log",
          "List the versions, or those that changed one definition",
          {program_operand(wishes->file),
           text_option("DEFINITION", "", wishes->definition,
                       "A name, such as jump, jump.height or enemies.spawn"),
           flag("--all", wishes->all, "List the versions of all branches")},
          {{"toco log game.toco", "List the versions of this branch, the newest first"},
           {"toco log game.toco jump", "Show each change to the function jump"}},
          [wishes] {
            if (wishes->definition.empty()) {
              print_log(wishes->file, wishes->all);
            } else if (wishes->all) {
              throw UsageError("a definition is followed on the current branch only, so leave out --all");
            } else {
              print_history(wishes->file, wishes->definition);
            }
            return 0;
          }};
}

}  // namespace toco::cli
