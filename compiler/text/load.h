// From a file to a project with all its modules.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/project_file.h"
#include "vm/store/value.h"

namespace toco {

/// Loads a `.toco` or `.tocodb` file, the prelude, and each module that they use, once.
/// Faults in the text go to `diagnostics`; the project then holds whatever could be read.
/// @throws Error if `file` cannot be read.
Project load_project(const std::filesystem::path& file, Diagnostics& diagnostics);

/// As `load_project`, for a main file with this content at the path `as_if`.
Project load_source(std::string text, Diagnostics& diagnostics,
                    const std::filesystem::path& as_if = "main.toco");

/// As `load_project`, for a `program_value` that diagnostics say is in the file `as_if`.
/// @throws store::Damaged
Project load_value(const store::Value& program, Diagnostics& diagnostics, const std::filesystem::path& as_if);

/// As `load_project`, with these graphs, the main one first, in place of what `file` and its modules hold.
/// Any other module is that of a project's library, or the `readable_part` of its file. Unless `file` is a
/// project, `std.*` is the built-in one.
Project load_edited(std::vector<StoredModule> modules, Diagnostics& diagnostics,
                    const std::filesystem::path& file);

/// As `load_edited`, but it does not open the project, and so may be called within a transaction. A module
/// whose key starts with one of `closed` is missing unless `modules` has it.
Project load_linked(std::vector<StoredModule> modules, Diagnostics& diagnostics,
                    const std::filesystem::path& file, std::vector<std::string> closed);

/// The graph of as much of a text as can be read. Its own text view has no syntax error.
graph::Graph readable_part(std::string_view source);

/// The files of a text project's modules, with those that a `use` names in vain.
std::vector<std::filesystem::path> module_files(const Project& project);

/// Loads one `.toco` file as `Project::main`, without the prelude and the modules that it uses.
/// @throws Error if `file` cannot be read, or is a project.
Project load_alone(const std::filesystem::path& file, Diagnostics& diagnostics);

/// The built-in text of `prelude`, or of a module such as `std.draw`.
std::optional<std::string_view> standard_source(std::string_view key);

/// Whether a part of the program is missing from the graph because it could not be read.
bool is_incomplete(const Diagnostics& diagnostics);

}  // namespace toco
