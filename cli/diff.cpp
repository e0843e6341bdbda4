#include "cli/compiling.h"
#include "cli/version_commands.h"
#include "cli/versioning.h"
#include "compiler/text/load.h"
#include "compiler/versions/files.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using versions::Content;

struct Wishes {
  fs::path file;
  std::string before;
  std::string after;
  bool moves = false;
  bool check = false;
};

bool names_a_file(const fs::path& word) {
  return word.extension() == ".toco" || word.extension() == ".tocodb";
}

/// With the modules that a text uses.
Content whole_content(const fs::path& file) {
  if (std::error_code ignored; !fs::exists(file, ignored))
    throw Error("there is no file '" + file.string() + "'");
  Content content = versions::content_of_file(file, file);
  if (!is_project_file(file) && !content.modules.empty())
    content.modules = modules_of(versions::program_of(std::move(content.modules), file));
  return content;
}

std::vector<versions::Difference> compare(const Wishes& wishes) {
  if (names_a_file(wishes.before)) {
    if (!wishes.after.empty()) throw UsageError("give two files, or one file and up to two of its versions");
    Content before = whole_content(wishes.file);
    Content after = whole_content(wishes.before);
    // A text keeps no assets, and no copies of the standard modules, which change from release to release.
    if (!is_project_file(wishes.file) || !is_project_file(wishes.before)) {
      for (Content* side : {&before, &after}) {
        side->assets.clear();
        std::erase_if(side->modules, [](const StoredModule& module) { return module.standard; });
      }
    }
    return diff(before, after);
  }
  const versions::Repository repository = open_repository(wishes.file, wishes.after.empty());
  const Content before = repository.content(wishes.before);
  return diff(before, wishes.after.empty() ? repository.working() : repository.content(wishes.after));
}

}  // namespace

Command diff_command() {
  const auto wishes = std::make_shared<Wishes>();
  Option before =
      text_option("BEFORE", "", wishes->before, "A version (by default the newest), or a second file");
  before.is_path = true;
  return {"diff",
          "Show what has changed, node by node",
          {program_operand(wishes->file), before,
           text_option("AFTER", "", wishes->after, "A version (by default what you are working on)"),
           flag("--moves", wishes->moves, "List the cards that have moved"),
           flag("--check", wishes->check, "Exit with 1 if anything differs")},
          {{"toco diff game.toco", "What has changed since the newest version"},
           {"toco diff game.toco main ice", "From one branch or version to another"},
           {"toco diff old.toco new.toco", "From one file to another"}},
          [wishes] {
            const std::vector<versions::Difference> differences = compare(*wishes);
            print_differences(differences, wishes->moves);
            return wishes->check && !differences.empty() ? 1 : 0;
          }};
}

}  // namespace toco::cli
