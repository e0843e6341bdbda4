#include <fmt/core.h>

#include <algorithm>

#include "cli/compiling.h"
#include "cli/version_commands.h"
#include "cli/versioning.h"
#include "player/console.h"
#include "vm/harmless.h"

namespace toco::cli {
namespace {

using versions::Repository;

struct Wishes {
  std::filesystem::path file;
  std::string name;
  std::string from;
  bool remove = false;
};

int print_branches(const Repository::Overview& overview) {
  if (overview.head.branches.empty()) print_result("* " + overview.head.branch + "\n");
  for (const auto& [name, tip] : overview.head.branches) {
    const auto newest = std::ranges::find(overview.versions, tip, &versions::Version::id);
    print_result(fmt::format("{} {:16} {}  {}\n", name == overview.head.branch ? '*' : ' ', harmless(name),
                             coloured_result(versions::short_id(tip), Colour::Yellow),
                             harmless(newest->name)));
  }
  return 0;
}

int branch(const Wishes& wishes) {
  if (wishes.name.empty() && (wishes.remove || !wishes.from.empty())) throw UsageError("name the branch");
  if (wishes.remove && !wishes.from.empty()) throw UsageError("--delete and --from do not go together");
  Repository repository = open_repository(wishes.file, !wishes.name.empty());
  if (wishes.name.empty()) return print_branches(repository.overview(true));
  if (wishes.remove) return print_report(repository.delete_branch(wishes.name), wishes.file);
  if (!wishes.from.empty())
    return print_report(repository.start_branch(wishes.name, wishes.from), wishes.file);
  const versions::Head head = repository.overview(false).head;
  const bool exists = head.branches.contains(wishes.name) || wishes.name == head.branch;
  return print_report(exists ? repository.switch_branch(wishes.name) : repository.start_branch(wishes.name),
                      wishes.file);
}

}  // namespace

Command branch_command() {
  const auto wishes = std::make_shared<Wishes>();
  return {"branch",
          "List the branches, or start, switch to or delete one",
          {program_operand(wishes->file),
           text_option("NAME", "", wishes->name, "The branch to switch to; a new name starts one"),
           text_option("--from", "VERSION", wishes->from, "Start the branch at this version"),
           flag("--delete", wishes->remove, "Delete the branch; its versions stay")},
          {{"toco branch game.toco", "List the branches"},
           {"toco branch game.toco ice", "Go on working on the branch ice"}},
          [wishes] { return branch(*wishes); }};
}

}  // namespace toco::cli
