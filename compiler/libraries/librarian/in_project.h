// Keeping a project's libraries, their assets and the modules that its program has of them in step.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/libraries/library.h"

namespace toco::libraries {

/// The libraries of a program that was loaded from its file. A module that it has in another form than the
/// library's file does, as after an edit on the canvas, takes that file's place.
Libraries libraries_as_used(const Project& program);

/// By the paths that a project keeps them under.
using Values = std::map<std::string, store::Value>;

/// The library and each of its assets, used or not. `warnings` names those that cannot be imported.
Values values_of(const Library& library, std::vector<std::string>& warnings);

/// One library's coming, change or going.
struct Replacement {
  std::string title;  ///< For the editor's step to undo.
  std::string name;
  const Library* library = nullptr;
  Values values;  ///< `values_of` the library, if that is known already.
};

/// Makes the replacement in a project, in one transaction. `text` is the main file if the project goes with
/// one; its folder must have the new copy already, and had `old`. Edits that only the project has are kept
/// aside. Gives warnings.
std::vector<std::string> replace_in_project(const std::filesystem::path& project,
                                            const std::optional<std::filesystem::path>& text,
                                            const Replacement& replacement, const Library* old);

/// Gives a project, into which a program has just been imported, that one's libraries. Others that it has
/// stay, and serve the `use`s that found nothing. Gives warnings.
std::vector<std::string> import_libraries(const Libraries& libraries, const std::filesystem::path& project);

/// Writes the libraries of a program into `libraries/` in a folder, where nothing is already. Gives warnings.
std::vector<std::string> export_libraries(const Project& program, const std::filesystem::path& folder);

/// Whether it is the error of a `use` of a library's module that is not there, or of a node that needs that.
bool is_dangling(const Project& program, const Diagnostic& diagnostic);

}  // namespace toco::libraries
