#include <fmt/core.h>

#include "cli/commands.h"
#include "graph-editor/ui/new_project.h"
#include "player/console.h"

namespace toco::cli {
namespace {

int create(const std::filesystem::path& name, bool empty) {
  const std::filesystem::path file = editor::create_program(name, empty ? "" : editor::starter_source());
  print_note(fmt::format("created '{}'; `toco edit` opens it, and `toco run` plays it\n", file.string()));
  return 0;
}

}  // namespace

Command new_command() {
  const auto name = std::make_shared<std::filesystem::path>();
  const auto empty = std::make_shared<bool>(false);
  return {
      "new",
      "Write a small game to start from",
      {required(path_option("NAME", "", *name, "The program to create; .toco is added")),
       flag("--empty", *empty, "Leave it empty")},
      {{"toco new game", "Write game.toco here"}, {"toco new coins/game", "Write it in a new folder, coins"}},
      [name, empty] { return create(*name, *empty); }};
}

}  // namespace toco::cli
