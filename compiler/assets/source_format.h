// Telling the formats of source files apart.
#pragma once

#include <array>
#include <cctype>
#include <cstdint>
#include <filesystem>
#include <string>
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

/// In small letters, with its dot.
inline std::string small_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

/// Whether it is named as a file that models need, and that is no asset alone: materials, buffers, and the
/// textures of other formats than PNG and JPEG.
inline bool looks_like_part_of_model(const std::filesystem::path& file) {
  const std::string extension = small_extension(file);
  return extension == ".mtl" || extension == ".bin" || extension == ".tga" || extension == ".bmp";
}

/// The format that a file's bytes have. Its name only improves the message.
/// @throws Error, without naming the file, if they have none.
Format format_of(std::string_view bytes, const std::filesystem::path& file);

}  // namespace toco::assets
