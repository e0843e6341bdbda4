#include "cli/serve_graphs.h"

#include "compiler/quote/answer.h"
#include "player/compiler_process.h"

namespace toco::cli {

player::Command serve_graphs_command(const std::string& release) {
  return {.name = player::serve_graphs_name,
          .summary = "Compile and run the graphs and mods of a built game, which starts it",
          .examples = {{"toco serve-graphs", "What such a game runs, with a socket as standard input"}},
          .run = [release]() -> int {
            values::use_compiler(quoting::answer);
            player::serve_graphs(release, quoting::answer);
          }};
}

}  // namespace toco::cli
