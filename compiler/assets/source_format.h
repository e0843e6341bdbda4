// Telling the formats of source files apart.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace toco::assets {

/// The formats that the importer reads.
enum class Format : std::uint8_t { Png, Jpeg, Wav, Ogg, Flac, Obj, Gltf, Glb, Fbx, Iqm, Iqe, Font };

/// The usual extension of each `Format`, which is also its name on the importer's command line.
inline constexpr std::array<std::string_view, 12> format_extensions = {
    ".png", ".jpg", ".wav", ".ogg", ".flac", ".obj", ".gltf", ".glb", ".fbx", ".iqm", ".iqe", ".ttf"};

inline std::string_view extension_of(Format format) {
  return format_extensions.at(static_cast<std::size_t>(format));
}

/// The format that a file's bytes have. Its name only improves the message.
/// @throws Error, without naming the file, if they have none.
Format format_of(std::string_view bytes, const std::filesystem::path& file);

}  // namespace toco::assets
