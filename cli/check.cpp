#include "cli/commands.h"
#include "cli/console.h"
#include "compiler/text/load.h"

namespace toco::cli {

int check_command(const std::vector<std::filesystem::path>& files) {
  int status = 0;
  for (const std::filesystem::path& file : files) {
    try {
      Diagnostics diagnostics;
      const Project project = load_project(file, diagnostics);
      check(project, diagnostics);
      status |= print_diagnostics(project, diagnostics);
    } catch (const Error& error) {
      print_error(error);
      status = 1;
    }
  }
  return status;
}

}  // namespace toco::cli
