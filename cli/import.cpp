#include <fmt/core.h>

#include "cli/commands.h"
#include "compiler/graph/project_file.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "compiler/text/print.h"
#include "vm/error.h"

namespace toco::cli {

int import_command(const std::filesystem::path& source, const std::filesystem::path& project) {
  if (project.extension() == ".toco") {
    throw Error(fmt::format("'{}' is named as a text file; the order is: toco import game.toco game.tocodb",
                            project.string()));
  }
  Diagnostics diagnostics;
  const Project loaded = load_project(source, diagnostics);
  if (is_incomplete(diagnostics)) {
    fmt::print(stderr, "{}nothing was imported\n", render(loaded, diagnostics));
    return 1;
  }
  // A project is read through its text view, so that view must be right before anything is stored.
  for (const Module& module : loaded.modules) {
    if (&module != &loaded[Project::prelude]) syntax::print_verified(module.graph);
  }
  write_project(project, loaded);
  return 0;
}

}  // namespace toco::cli
