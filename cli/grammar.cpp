#include <fmt/core.h>

#include "cli/commands.h"
#include "compiler/build/make_folder.h"
#include "compiler/text/grammars.h"
#include "player/console.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;

struct GrammarOptions {
  std::size_t editor = 0;
  fs::path folder;
};

int write_grammar(const GrammarOptions& options, std::string_view version) {
  const syntax::GrammarFiles files =
      options.editor == 0 ? syntax::vim_package() : syntax::vscode_extension(version);
  const fs::path manifest = options.folder / "package.json";
  if (files.contains("package.json") && fs::exists(manifest) &&
      read_file(manifest).find("\"source.toco\"") == std::string::npos)
    throw Error(fmt::format("'{}' is of something else; name a new folder", manifest.string()));
  for (const auto& [path, content] : files) {
    const fs::path file = options.folder / path;
    make_folder_for(file);
    replace_file(file, content);
    print_note("Wrote " + file.string());
  }
  return 0;
}

}  // namespace

Command grammar_command(std::string_view version) {
  const auto options = std::make_shared<GrammarOptions>();
  return {
      "grammar",
      "Teach a text editor to colour .toco files",
      {required(word_option(
           "EDITOR", {"vim", "vscode"}, [options](std::size_t index) { options->editor = index; },
           "The editor to write it for")),
       required(path_option("FOLDER", "", options->folder, "Where to write its files"))},
      {{"toco grammar vim ~/.vim", "For Vim; Neovim reads ~/.config/nvim"},
       {"toco grammar vscode toco-vscode", "Then, in VS Code: Developer: Install Extension from Location"}},
      [options, version] { return write_grammar(*options, version); }};
}

}  // namespace toco::cli
