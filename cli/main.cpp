#include "cli/commands.h"
#include "cli/lib.h"
#include "cli/serve_graphs.h"
#include "cli/sharing.h"
#include "cli/version_commands.h"
#include "player/command_line.h"

namespace toco::cli {
namespace {

Command toco_command() {
  return {.name = "toco",
          .summary = "Toco: games as graphs, compiled to SIMD code.",
          .examples = {{"toco new game", "Write a small game, game.toco"},
                       {"toco edit game.toco", "Open it in the node editor"},
                       {"toco run game.toco", "Play it; each saved edit takes over"},
                       {"toco build game.toco", "Make an executable of it, to give away"}},
          .subcommands = {
              edit_command(),
              new_command(),
              run_command(),
              replay_command(),
              test_command(),
              build_command(),
              check_command(),
              fmt_command(),
              explain_command(),
              import_command(),
              export_command(),
              asset_command(),
              lib_command(),
              commit_command(),
              log_command(),
              branch_command(),
              restore_command(),
              diff_command(),
              merge_command(),
              resolve_command(),
              git_command(),
              serve_command(),
              pull_command(),
              push_command(),
              gc_command(),
              verify_command(),
              serve_graphs_command(TOCO_VERSION),
              grammar_command(TOCO_VERSION),
              completion_command(toco_command),
          }};
}

}  // namespace
}  // namespace toco::cli

int main(int argc, char** argv) {
  toco::player::run_main(argc, argv, "toco " TOCO_VERSION, toco::cli::toco_command);
}
