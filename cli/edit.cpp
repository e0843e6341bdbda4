#include "cli/commands.h"

namespace toco::cli {

int edit_command(const editor::EditorOptions& options) {
  editor::run_editor(options);
  return 0;
}

}  // namespace toco::cli
