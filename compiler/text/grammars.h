// What text editors need to colour `.toco` files, made from the tables of words and operations.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace toco::syntax {

/// Contents by relative path.
using GrammarFiles = std::map<std::string, std::string>;

/// A package for Vim and Neovim.
GrammarFiles vim_package();

/// An extension for VS Code, around a TextMate grammar.
GrammarFiles vscode_extension(std::string_view version);

}  // namespace toco::syntax
