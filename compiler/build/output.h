// The file that a build writes.
#pragma once

#include <filesystem>
#include <string_view>

#include "compiler/graph/project.h"

namespace toco::build {

/// Finds what would stop `output` from being written, before a build that may be long.
/// @throws Error, naming the cause. That includes being a file of the project.
void check_output(const std::filesystem::path& output, const Project& project);

/// @throws Error if `output` is named as a program is, or is a project under any name.
void check_not_program(const std::filesystem::path& output);

/// @throws Error if writing `output` would destroy `input`.
void check_not_input(const std::filesystem::path& output, const std::filesystem::path& input);

/// As `replace_file`, in a folder that is made if need be. Whoever may read it may then run it.
void write_executable(const std::filesystem::path& output, std::string_view bytes);

}  // namespace toco::build
