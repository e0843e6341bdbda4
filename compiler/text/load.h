// From a file to a project with all its modules.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/graph/project.h"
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

/// Loads one `.toco` file as `Project::main`, without the prelude and the modules that it uses.
/// @throws Error if `file` cannot be read, or is a project.
Project load_alone(const std::filesystem::path& file, Diagnostics& diagnostics);

/// The built-in text of `prelude`, or of a module such as `std.draw`.
std::optional<std::string_view> standard_source(std::string_view key);

/// Whether a part of the program is missing from the graph because it could not be read.
bool is_incomplete(const Diagnostics& diagnostics);

}  // namespace toco
