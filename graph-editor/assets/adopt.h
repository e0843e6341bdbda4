#pragma once

#include <filesystem>
#include <string>

namespace toco::editor {

/// Makes a file one of the assets of the project in `folder`, and gives its path from there. A file from
/// elsewhere is copied into `assets/`, with the files that it needs. Nothing is overwritten, and an equal
/// copy is used again.
/// @throws Error if it is no asset or cannot be copied.
std::string adopt_asset(const std::filesystem::path& file, const std::filesystem::path& folder);

/// `let hero = asset("art/hero.png")`, for the module with that key.
std::string asset_definition(const std::string& path, const std::string& module_key);

}  // namespace toco::editor
