#include <fmt/core.h>

#include "cli/commands.h"
#include "graph-editor/ui/new_project.h"
#include "player/console.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

/// Tells git to ignore what Toco writes beside a program, unless the folder has a list of its own.
void write_ignore_list(const std::filesystem::path& program) {
  const std::filesystem::path list = program.parent_path() / ".gitignore";
  if (std::error_code ignored; std::filesystem::exists(std::filesystem::symlink_status(list, ignored)))
    return;
  std::string name;
  for (const char letter : program.stem().string()) {
    if (std::string_view("\\*?[ ").find(letter) != std::string_view::npos) name += '\\';
    name += letter == '\n' ? '?' : letter;
  }
  replace_file(list, fmt::format("# The built game, and the source that `toco edit` extracts from it.\n"
                                 "/{0}\n!/{0}/\n/{0}-source*/\n\n"
                                 "*.tocodb-lock\n*.quicksave\n**/*.tests/failed/\n",
                                 name));
}

int create(const std::filesystem::path& name, bool empty) {
  const std::filesystem::path file = editor::create_program(name, empty ? "" : editor::starter_source());
  write_ignore_list(file);
  print_note(fmt::format("created '{}'; `toco edit` opens it, `toco run` plays it, and `toco test` tests it",
                         file.string()));
  return 0;
}

}  // namespace

Command new_command() {
  const auto name = std::make_shared<std::filesystem::path>();
  const auto empty = std::make_shared<bool>(false);
  return {"new",
          "Write a small game to start from",
          {required(path_option("NAME", "", *name, "The program to create; .toco is added")),
           flag("--empty", *empty, "Leave it empty")},
          {{"toco new game", "Write game.toco here, with a test, and a .gitignore if there is none"},
           {"toco new coins/game", "Write it in a new folder, coins"}},
          [name, empty] { return create(*name, *empty); }};
}

}  // namespace toco::cli
