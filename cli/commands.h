// The subcommands of `toco`, each as a table of its options with the function that runs it.
#pragma once

#include <memory>

#include "player/options.h"

namespace toco::cli {

using namespace player;

Command edit_command();
Command new_command();
Command run_command();
Command replay_command();
Command test_command();
Command build_command();
Command check_command();
Command fmt_command();
Command explain_command();
Command import_command();
Command export_command();
Command asset_command();
Command gc_command();
Command verify_command();
Command grammar_command(std::string_view version);
/// `root` gives the table to complete, which has this command too.
Command completion_command(Command (*root)());

}  // namespace toco::cli
