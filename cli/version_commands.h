// The subcommands that docs/versions.md describes.
#pragma once

#include "cli/commands.h"

namespace toco::cli {

Command commit_command();
Command log_command();
Command branch_command();
Command restore_command();
Command diff_command();
Command merge_command();
Command resolve_command();
Command git_command();

}  // namespace toco::cli
