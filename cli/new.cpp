#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "graph-editor/ui/new_project.h"

namespace toco::cli {

int new_command(const std::filesystem::path& name, bool empty) {
  const std::filesystem::path file = editor::create_program(name, empty ? "" : editor::starter_source());
  print_note(fmt::format("created '{}'; `toco edit` opens it, and `toco run` plays it\n", file.string()));
  return 0;
}

}  // namespace toco::cli
