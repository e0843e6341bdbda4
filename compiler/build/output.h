// The file that a build writes.
#pragma once

#include <filesystem>
#include <string_view>

#include "compiler/graph/project.h"

namespace toco::build {

/// Finds what would stop `output` from being written, before a build that may be long.
/// @throws Error, naming the cause. That includes being a file of the project.
void check_output(const std::filesystem::path& output, const Project& project);

/// @throws Error if writing `output` would destroy `input`.
void check_not_input(const std::filesystem::path& output, const std::filesystem::path& input);

/// As `replace_file`, and whoever may read it may then run it.
void write_executable(const std::filesystem::path& output, std::string_view bytes);

}  // namespace toco::build
