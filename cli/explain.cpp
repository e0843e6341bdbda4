#include "cli/commands.h"
#include "cli/console.h"
#include "compiler/text/load.h"

namespace toco::cli {

int explain_command(const std::filesystem::path& file, Stage stage, const CompileOptions& options) {
  Diagnostics diagnostics;
  const Project project = load_project(file, diagnostics);
  const std::string text = explain(project, stage, options, diagnostics);
  const int status = print_diagnostics(project, diagnostics);
  print_result(text);
  return status;
}

}  // namespace toco::cli
