#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace toco::assets {

struct Pixels {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> rgba;
  std::uint32_t orientation = 1;  ///< As EXIF numbers them.
};

/// Decodes PNG or JPEG, and the TGA and BMP that models' textures may be, as they are stored.
/// @throws Error if it is damaged, or, before any allocation, too large.
Pixels decode_image(std::string_view bytes);

/// The pixels turned and mirrored as their orientation asks.
Pixels upright(Pixels stored);

}  // namespace toco::assets
