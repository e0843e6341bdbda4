// The compiled form of an image: RGBA8 with straight alpha, top row first, and all its mip levels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace toco::assets {

inline constexpr std::uint32_t max_image_side = 16384;
inline constexpr std::uint64_t max_image_pixels = std::uint64_t{8192} * 8192;

/// What an image's channels mean, which decides how its mip levels are averaged.
enum class Encoding : std::uint32_t {
  Srgb,    ///< Colours: averaged in linear light, weighted by alpha.
  Linear,  ///< Data, such as normals or roughness: each channel is averaged as it is.
};

struct ImageLevel {
  std::uint32_t width;
  std::uint32_t height;
  std::size_t offset;                    ///< Of its pixels in `ImageForm::all_levels`.
  std::span<const std::uint8_t> pixels;  ///< Rows follow each other with no gap.
};

/// A view of a checked form.
class ImageForm {
 public:
  /// @throws Error if the form is of another kind.
  explicit ImageForm(std::string_view form);

  [[nodiscard]] std::uint32_t width() const { return width_; }
  [[nodiscard]] std::uint32_t height() const { return height_; }
  [[nodiscard]] Encoding encoding() const { return encoding_; }
  /// Levels go down to 1 x 1. Each side is half that of the level before, rounded down, as in Vulkan.
  [[nodiscard]] std::uint32_t level_count() const;
  /// Level 0 is the image itself.
  [[nodiscard]] ImageLevel level(std::uint32_t index) const;
  /// The pixels of every level, the largest first, ready for one copy to a staging buffer.
  [[nodiscard]] std::span<const std::uint8_t> all_levels() const { return pixels_; }

  /// This kind's part of `check_form`.
  void check() const;

 private:
  std::uint32_t width_;
  std::uint32_t height_;
  Encoding encoding_;
  std::span<const std::uint8_t> pixels_;
};

/// @throws Error, giving the size and the limits, if an image of this size is empty or too large.
void check_image_size(std::uint64_t width, std::uint64_t height);

/// The form of `width * height` RGBA pixels. It makes the mip levels.
/// @throws Error if the size is out of bounds or does not match the pixels.
std::string write_image(std::uint32_t width, std::uint32_t height, std::span<const std::uint8_t> pixels,
                        Encoding encoding = Encoding::Srgb);

}  // namespace toco::assets
