#include <fmt/format.h>

#include "cli/compiling.h"
#include "compiler/libraries/librarian/plan.h"
#include "compiler/text/load.h"
#include "player/console.h"

namespace toco::cli {
namespace {

void warn_of_edited_libraries(const Project& project) {
  for (const libraries::Standing& library : libraries::list(project)) {
    if (!library.edited.empty())
      print_warning(fmt::format("the library '{}' differs from its pin in {}", library.name,
                                fmt::join(library.edited, ", ")));
  }
}

int check_files(const std::vector<std::filesystem::path>& files) {
  int status = 0;
  for (const std::filesystem::path& file : files) {
    try {
      Diagnostics diagnostics;
      const Project project = load_project(file, diagnostics);
      check(project, diagnostics);
      status |= print_diagnostics(project, diagnostics);
      warn_of_edited_libraries(project);
    } catch (const Error& error) {
      print_error(error);
      status = 1;
    }
  }
  return status;
}

}  // namespace

Command check_command() {
  const auto files = std::make_shared<std::vector<std::filesystem::path>>();
  return {"check",
          "Report a program's errors and warnings",
          {required(path_option("FILE", "", *files, "Programs (.toco) or projects (.tocodb)"))},
          {{"toco check game.toco", "Check a program and the modules that it uses"}},
          [files] { return check_files(*files); }};
}

}  // namespace toco::cli
