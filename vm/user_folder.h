#pragma once

#include <cstdint>
#include <filesystem>

namespace toco {

/// The kinds of the XDG Base Directory Specification.
enum class UserFolder : std::uint8_t { Cache, Config, Data, State };

/// `below`, in Toco's part of that folder, such as `~/.config/toco/editor.conf`. Empty if the user has no
/// home.
std::filesystem::path user_path(UserFolder folder, const std::filesystem::path& below);

}  // namespace toco
