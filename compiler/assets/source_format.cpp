#include "compiler/assets/source_format.h"

#include <algorithm>
#include <optional>
#include <string>

#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::assets {
namespace {

constexpr std::size_t text_searched = std::size_t{1} << 20;

// What follows an ID3 tag, which some programs put before FLAC.
std::string_view after_tag(std::string_view bytes) {
  constexpr std::size_t header = 10;
  if (!bytes.starts_with("ID3") || bytes.size() < header) return bytes;
  std::size_t size = 0;
  for (const char digit : bytes.substr(6, 4)) size = size << 7 | static_cast<std::size_t>(digit & 0x7f);
  return bytes.substr(std::min(header + size, bytes.size()));
}

// A text may start with one of these words, but then has no zero for the top of a count.
bool is_font(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view start = bytes.substr(0, 5);
  return start == "\0\1\0\0\0"sv || start == "OTTO\0"sv || start == "true\0"sv || start == "ttcf\0"sv;
}

std::optional<Format> binary_format(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return Format::Png;
  if (bytes.starts_with("\xff\xd8\xff")) return Format::Jpeg;
  if (bytes.size() >= 12 && bytes.substr(8, 4) == "WAVE") return Format::Wav;
  if (bytes.starts_with("OggS")) return Format::Ogg;
  if (after_tag(bytes).starts_with("fLaC")) return Format::Flac;
  if (bytes.starts_with("glTF")) return Format::Glb;
  if (bytes.starts_with("Kaydara FBX Binary")) return Format::Fbx;
  if (bytes.starts_with("INTERQUAKEMODEL")) return Format::Iqm;
  if (is_font(bytes)) return Format::Font;
  return std::nullopt;
}

// Whether a line is "v" and then a number.
bool has_obj_vertex(std::string_view text) {
  while (!text.empty()) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::size_t number = line.find_first_not_of(" \t", 1);
    if (line.starts_with('v') && number > 1 && number == line.find_first_of("+-.0123456789") &&
        number < line.size())
      return true;
    text.remove_prefix(line.size());
  }
  return false;
}

std::optional<Format> text_format(std::string_view bytes, std::string_view extension) {
  const std::string decoded = decode_text(bytes.substr(0, text_searched));
  std::string_view text = decoded;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  const auto holds = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (text.starts_with("# Inter-Quake Export")) return Format::Iqe;
  if (text.starts_with('{') && (extension == ".gltf" || holds("\"accessors\"") || holds("\"buffers\"")))
    return Format::Gltf;
  if (holds("FBXHeaderExtension:")) return Format::Fbx;
  if (has_obj_vertex(text)) return Format::Obj;
  return std::nullopt;
}

}  // namespace

Format format_of(std::string_view bytes, const std::filesystem::path& file) {
  if (bytes.empty()) throw Error("it is empty");
  const std::string extension = small_extension(file);
  if (const std::optional<Format> format = binary_format(bytes)) return *format;
  if (const std::optional<Format> format = text_format(bytes, extension)) return *format;
  if (bytes.starts_with("version https://git-lfs"))
    throw Error("it is a Git LFS pointer, and not the file itself; run `git lfs pull`");
  if (extension == ".jpeg" || std::ranges::find(format_extensions, extension) != format_extensions.end())
    throw Error("it does not start as a " + extension + " file does, so it is damaged or of another format");
  throw Error(
      "its format is none of PNG, JPEG, TrueType, OpenType, WAV, Ogg, FLAC, OBJ, glTF, GLB, FBX, IQM and "
      "IQE");
}

}  // namespace toco::assets
