#include <fmt/core.h>

#include <charconv>

#include "cli/compiling.h"
#include "cli/version_commands.h"
#include "cli/versioning.h"
#include "compiler/versions/files.h"
#include "player/console.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using versions::Conflict;
using versions::Side;

struct MergeWishes {
  fs::path file;
  std::string theirs;
  std::optional<fs::path> base;
  bool abort = false;
};

void require_file(const fs::path& file) {
  if (std::error_code ignored; !fs::is_regular_file(file, ignored))
    throw Error(fmt::format("there is no file '{}'", file.string()));
}

int merge(const MergeWishes& wishes) {
  if (wishes.abort != wishes.theirs.empty()) throw UsageError("name what to merge in, or else give --abort");
  if (wishes.abort) return print_report(open_repository(wishes.file, true).abort_merge(), wishes.file);
  if (wishes.base) {
    for (const fs::path& file : {wishes.file, fs::path(wishes.theirs), *wishes.base}) require_file(file);
    std::vector<Conflict> conflicts = versions::merge_files(*wishes.base, wishes.file, wishes.theirs);
    return print_report(
        {.summary = fmt::format("Merged '{}' into '{}'{}", wishes.theirs, wishes.file.string(),
                                conflicts.empty() ? "" : ", with conflicts"),
         .conflicts = std::move(conflicts)},
        wishes.file);
  }
  if (wishes.theirs.ends_with(".toco") || wishes.theirs.ends_with(".tocodb"))
    throw UsageError("to merge two files, name the one that both come from with --base");
  return print_report(open_repository(wishes.file, true).merge(wishes.theirs), wishes.file);
}

struct ResolveWishes {
  fs::path file;
  std::string which;
  bool ours = false;
  bool theirs = false;
};

/// `which` is empty, a number in the list, or the name of a definition or of one around it.
std::function<bool(const Conflict&)> choose(const std::vector<Conflict>& all, const std::string& which) {
  std::size_t number = 0;
  std::from_chars(which.data(), which.data() + which.size(), number);
  if (std::to_string(number) == which && number >= 1 && number <= all.size())
    return [chosen = all[number - 1]](const Conflict& conflict) { return conflict == chosen; };
  return [which](const Conflict& conflict) {
    return which.empty() || conflict.name == which || conflict.name.starts_with(which + ".");
  };
}

int resolve(const ResolveWishes& wishes) {
  if (wishes.ours && wishes.theirs) throw UsageError("choose either --ours or --theirs");
  if (!wishes.ours && !wishes.theirs && !wishes.which.empty()) throw UsageError("choose --ours or --theirs");
  versions::Repository repository = open_repository(wishes.file, false);
  std::error_code ignored;
  const bool has_project = fs::exists(project_of(wishes.file), ignored);
  const auto conflicts = [&] {
    return conflicts_in(has_project ? repository.working()
                                    : versions::content_of_file(wishes.file, wishes.file));
  };
  const std::vector<Conflict> all = conflicts();
  if (!wishes.ours && !wishes.theirs) {
    print_conflicts(all);
    if (all.empty()) print_note("There are no conflicts.\n");
    return all.empty() ? 0 : 1;
  }
  const Side side = wishes.ours ? Side::Ours : Side::Theirs;
  if (has_project) {
    print_report(open_repository(wishes.file, true).resolve(choose(all, wishes.which), side), wishes.file);
  } else {
    const std::string summary = versions::resolve_in_text(wishes.file, choose(all, wishes.which), side);
    print_report({.summary = summary, .conflicts = conflicts()}, wishes.file);
  }
  return 0;
}

}  // namespace

Command merge_command() {
  const auto wishes = std::make_shared<MergeWishes>();
  Option theirs = text_option("THEIRS", "", wishes->theirs, "A branch or version; with --base, a file");
  theirs.is_path = true;
  return {"merge",
          "Bring in the changes of a branch, or of another file",
          {program_operand(wishes->file), theirs,
           path_option("--base", "FILE", wishes->base, "The file that FILE and THEIRS both come from"),
           flag("--abort", wishes->abort, "Give up a merge that has conflicts")},
          {{"toco merge game.toco ice", "Merge the branch ice into the current one"},
           {"toco merge mine.toco yours.toco --base old.toco", "Merge three files into mine.toco"}},
          [wishes] { return merge(*wishes); }};
}

Command resolve_command() {
  const auto wishes = std::make_shared<ResolveWishes>();
  return {"resolve",
          "List the conflicts of a merge, or choose a side",
          {program_operand(wishes->file),
           text_option("CONFLICT", "", wishes->which, "Its number or its definition's name (by default all)"),
           flag("--ours", wishes->ours, "Go on with the side that was merged into"),
           flag("--theirs", wishes->theirs, "Go on with the side that was merged in")},
          {{"toco resolve game.toco", "Show both sides of each conflict"},
           {"toco resolve game.toco jump --theirs", "Take their side of the conflicts in jump"}},
          [wishes] { return resolve(*wishes); }};
}

}  // namespace toco::cli
