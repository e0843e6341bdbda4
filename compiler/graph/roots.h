// The names of a project's roots, but for `main_branch`. docs/formats.md says what each holds.
#pragma once

#include <string_view>

namespace toco {

inline constexpr std::string_view editor_root = "edit/main";
inline constexpr std::string_view versions_root = "versions";
inline constexpr std::string_view version_prefix = "version/";
inline constexpr std::string_view kept_prefix = "kept/";
inline constexpr std::string_view asset_prefix = "asset/";

}  // namespace toco
