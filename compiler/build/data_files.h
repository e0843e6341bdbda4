// The files of a project's folder that a built game carries for std.files.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace toco::build {

/// Paths from the project's folder, with `/` between folders.
using DataFiles = std::set<std::string>;

/// The files that a program's constant texts name. A text that has a `/` and is no file, as `"levels/"` from
/// `"levels/{n}.json"`, stands for all whose paths start with it. Programs and hidden files are left out.
DataFiles named_files(const std::filesystem::path& folder, const std::vector<std::string>& texts);

/// That file, or those in and below that folder but for programs and hidden ones.
/// @throws Error if it is missing, or is not in `folder`.
DataFiles chosen_files(const std::filesystem::path& folder, const std::filesystem::path& chosen);

}  // namespace toco::build
