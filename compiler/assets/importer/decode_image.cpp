#include "compiler/assets/importer/decode_image.h"

#include <stb_image.h>
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "compiler/assets/importer/file_bytes.h"
#include "vm/assets/image.h"

namespace toco::assets {
namespace {

using namespace std::string_view_literals;

// stb checks no checksum, and would turn a damaged file into wrong pixels. Chunks that it skips do not
// matter.
void check_png(std::string_view bytes) {
  if (!bytes.starts_with("\x89PNG\r\n\x1a\n")) damaged("its signature is wrong, as after a transfer as text");
  if (slice(bytes, 12, 4) == "IHDR") check_image_size(big(bytes, 16, 4), big(bytes, 20, 4));
  for (std::uint64_t at = 8;;) {
    const std::string_view chunk = slice(bytes, at + 4, std::uint64_t{big(bytes, at, 4)} + 4);
    const std::string type(chunk.substr(0, 4));
    const std::uint32_t stored = big(bytes, at + 4 + chunk.size(), 4);
    if (type == "IEND") return;
    const bool used = type == "IHDR" || type == "PLTE" || type == "tRNS" || type == "IDAT";
    if (used && stored != crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size()))
      damaged("the checksum of its " + type + " chunk is wrong");
    at += chunk.size() + 8;
  }
}

// Cameras write faulty EXIF data often, so a fault here means only that there is no orientation.
std::uint32_t exif_orientation(std::string_view tiff) {
  constexpr std::uint32_t orientation_tag = 0x112;
  const bool is_big = tiff.starts_with("MM");
  const auto half = [&](std::uint64_t at) {
    return is_big ? big(tiff, at, 2) : little<std::uint16_t>(tiff, at);
  };
  try {
    const std::uint64_t table = is_big ? big(tiff, 4, 4) : little<std::uint32_t>(tiff, 4);
    for (std::uint64_t i = 0; i < half(table); ++i)
      if (half(table + 2 + 12 * i) == orientation_tag) return half(table + 10 + 12 * i);
  } catch (const Error&) {
    return 1;
  }
  return 1;
}

// Gives the orientation. stb would fill the rest of a file that is cut short with grey.
std::uint32_t check_jpeg(std::string_view bytes) {
  constexpr std::uint32_t start_of_scan = 0xda;
  constexpr std::uint32_t exif = 0xe1;
  std::uint32_t orientation = 1;
  for (std::uint64_t at = 2;;) {
    while (big(bytes, at, 1) != 0xff || big(bytes, at + 1, 1) == 0xff) ++at;
    const std::uint32_t marker = big(bytes, at + 1, 1);
    const std::string_view segment = slice(bytes, at + 2, big(bytes, at + 2, 2));
    at += 2 + segment.size();
    if (marker >= 0xc0 && marker <= 0xc2) check_image_size(big(segment, 5, 2), big(segment, 3, 2));
    if (marker == 0xc3 || (marker >= 0xc9 && marker <= 0xcb))
      throw Error("it is a lossless or arithmetic JPEG; save it as a baseline or progressive one");
    if (marker == exif && segment.size() > 8 && segment.substr(2, 6) == "Exif\0\0"sv)
      orientation = exif_orientation(segment.substr(8));
    if (marker != start_of_scan) continue;
    if (bytes.find("\xff\xd9", at) == std::string_view::npos) damaged("it is cut short");
    return orientation;
  }
}

}  // namespace

Pixels decode_image(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  Pixels pixels;
  int width = 0;
  int height = 0;
  int channels = 0;
  if (bytes.starts_with("\x89PNG")) {
    check_png(bytes);
  } else if (bytes.starts_with("\xff\xd8")) {
    pixels.orientation = check_jpeg(bytes);
  } else {
    if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0)
      throw Error("its format is none of PNG, JPEG, TGA and BMP");
    check_image_size(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(std::abs(height)));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
      stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
  if (decoded == nullptr) {
    const char* reason = stbi_failure_reason();
    damaged(std::string("its pixels cannot be decoded (") + (reason != nullptr ? reason : "corrupt data") +
            ")");
  }
  pixels.width = static_cast<std::uint32_t>(width);
  pixels.height = static_cast<std::uint32_t>(height);
  pixels.rgba.assign(decoded.get(), decoded.get() + std::size_t{4} * pixels.width * pixels.height);
  return pixels;
}

Pixels upright(Pixels stored) {
  const std::uint32_t orientation = stored.orientation;
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Pixels turned{transposed ? stored.height : stored.width, transposed ? stored.width : stored.height,
                std::vector<std::uint8_t>(stored.rgba.size())};
  for (std::size_t y = 0; y < turned.height; ++y) {
    for (std::size_t x = 0; x < turned.width; ++x) {
      std::size_t column = transposed ? y : x;
      std::size_t row = transposed ? x : y;
      if (from_right) column = stored.width - 1 - column;
      if (from_bottom) row = stored.height - 1 - row;
      std::copy_n(&stored.rgba[4 * (row * stored.width + column)], 4,
                  &turned.rgba[4 * (y * turned.width + x)]);
    }
  }
  return turned;
}

}  // namespace toco::assets
