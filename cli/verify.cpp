#include "compiler/upkeep/verify.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/compiling.h"
#include "cli/versioning.h"
#include "compiler/build/make_folder.h"
#include "compiler/upkeep/salvage.h"
#include "player/console.h"
#include "vm/harmless.h"
#include "vm/store/remains.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

fs::path free_name_beside(const fs::path& project) {
  for (int k = 1;; ++k) {
    fs::path name = project;
    name.replace_extension(k == 1 ? ".saved.tocodb" : fmt::format(".saved-{}.tocodb", k));
    if (std::error_code ignored; !fs::exists(fs::symlink_status(name, ignored))) return name;
  }
}

void save(const fs::path& project, const fs::path& target, const store::BrokenFile& failure) {
  const std::string damage = fmt::format("'{}' is damaged: {}", project.string(), failure.cause);
  std::optional<upkeep::Salvage> saved;
  try {
    make_folder_for(target);
    saved = upkeep::salvage(project, target);
  } catch (const Error& error) {
    throw Error(fmt::format("{}; and {}", failure.what(), error.what()));
  }
  if (!saved) throw Error(fmt::format("{}; it holds nothing to save", failure.what()));
  print_error(Error(damage));
  for (const std::string& loss : saved->losses) print_warning(harmless(loss));
  print_result(fmt::format("Saved in '{}': {} definitions, {} assets, {} versions and {} steps to undo.\n",
                           harmless(target.string()), saved->definitions, saved->assets, saved->versions,
                           saved->steps));
}

int verify_project(const fs::path& project, const std::optional<fs::path>& target) {
  if (target && target->extension() == ".toco")
    throw UsageError(fmt::format("'{}' is named as a text file, but would be a project", target->string()));
  try {
    print_result(fmt::format("'{}' is whole: its {} records match their hashes.\n",
                             harmless(project.string()), upkeep::verify(project).records));
    return 0;
  } catch (const store::BrokenFile& failure) {
    save(project, target.value_or(free_name_beside(project)), failure);
    return 1;
  }
}

}  // namespace

Command verify_command() {
  const auto file = std::make_shared<fs::path>();
  const auto target = std::make_shared<std::optional<fs::path>>();
  return {"verify",
          "Check a project, and after damage save what is whole",
          {program_operand(*file), path_option("-o,--output", "NEW", *target,
                                               "The project to save into, in place of NAME.saved.tocodb")},
          {{"toco verify game.tocodb", "Check every hash; the file is never changed"}},
          [file, target] { return verify_project(project_of(*file), *target); }};
}

}  // namespace toco::cli
