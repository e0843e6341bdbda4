#include "vm/assets/image.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "vm/assets/form.h"
#include "vm/error.h"

namespace toco::assets {
namespace {

struct ImageHead {
  std::uint32_t width;
  std::uint32_t height;
  Encoding encoding;
};

std::uint32_t side_at(std::uint32_t side, std::uint32_t level) { return std::max(side >> level, 1U); }

std::uint32_t count_levels(std::uint32_t width, std::uint32_t height) {
  return static_cast<std::uint32_t>(std::bit_width(std::max(width, height)));
}

std::size_t offset_of(std::uint32_t width, std::uint32_t height, std::uint32_t level) {
  std::size_t offset = 0;
  for (std::uint32_t i = 0; i < level; ++i) offset += std::size_t{4} * side_at(width, i) * side_at(height, i);
  return offset;
}

// Between a channel's bytes and 16-bit amounts. Averaging is in integers, so all machines agree on it.
struct Curve {
  std::array<std::uint16_t, 256> amount{};
  std::array<std::uint8_t, 65536> byte{};

  explicit Curve(Encoding encoding) {
    for (std::size_t i = 0; i < amount.size(); ++i) {
      double x = static_cast<double>(i) / 255;
      if (encoding == Encoding::Srgb) x = x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
      amount[i] = static_cast<std::uint16_t>(std::lround(x * 65535));
    }
    std::size_t nearest = 0;
    for (std::size_t i = 0; i < byte.size(); ++i) {
      if (nearest < 255 && 2 * i >= std::size_t{amount[nearest]} + amount[nearest + 1]) ++nearest;
      byte[i] = static_cast<std::uint8_t>(nearest);
    }
  }
};

const Curve& curve_of(Encoding encoding) {
  static const Curve srgb(Encoding::Srgb);
  static const Curve linear(Encoding::Linear);
  return encoding == Encoding::Srgb ? srgb : linear;
}

// The pixels along one axis that a pixel of the next level covers, from twice its index, and how much of
// each.
struct Taps {
  std::uint32_t count;
  std::array<std::uint32_t, 3> weights;
};

Taps taps_of(std::uint32_t side, std::uint32_t index) {
  if (side == 1) return {1, {1, 0, 0}};
  if (side % 2 == 0) return {2, {1, 1, 0}};
  return {3, {side / 2 - index, side / 2, index + 1}};
}

void halve(const std::uint8_t* from, std::uint32_t width, std::uint32_t height, Encoding encoding,
           std::uint8_t* to) {
  const Curve& curve = curve_of(encoding);
  for (std::uint32_t y = 0; y < side_at(height, 1); ++y) {
    const Taps rows = taps_of(height, y);
    for (std::uint32_t x = 0; x < side_at(width, 1); ++x, to += 4) {
      const Taps columns = taps_of(width, x);
      std::array<std::uint64_t, 3> plain{};
      std::array<std::uint64_t, 3> weighted{};
      std::uint64_t area = 0;
      std::uint64_t alpha = 0;
      for (std::size_t j = 0; j < rows.count; ++j) {
        for (std::size_t i = 0; i < columns.count; ++i) {
          const std::uint8_t* pixel = from + 4 * ((std::size_t{2} * y + j) * width + std::size_t{2} * x + i);
          const std::uint64_t weight = std::uint64_t{rows.weights[j]} * columns.weights[i];
          area += weight;
          alpha += weight * pixel[3];
          for (std::size_t c = 0; c < 3; ++c) {
            plain[c] += weight * curve.amount[pixel[c]];
            weighted[c] += weight * pixel[3] * curve.amount[pixel[c]];
          }
        }
      }
      const bool by_alpha = encoding == Encoding::Srgb && alpha > 0;
      const std::uint64_t total = by_alpha ? alpha : area;
      for (std::size_t c = 0; c < 3; ++c)
        to[c] = curve.byte[((by_alpha ? weighted : plain)[c] + total / 2) / total];
      to[3] = static_cast<std::uint8_t>((alpha + area / 2) / area);
    }
  }
}

}  // namespace

ImageForm::ImageForm(std::string_view form) {
  const Sections sections(form, Kind::Image);
  const auto& head = sections.one<ImageHead>(0);
  width_ = head.width;
  height_ = head.height;
  encoding_ = head.encoding;
  pixels_ = sections.array<std::uint8_t>(1);
}

std::uint32_t ImageForm::level_count() const { return count_levels(width_, height_); }

ImageLevel ImageForm::level(std::uint32_t index) const {
  const std::uint32_t width = side_at(width_, index);
  const std::uint32_t height = side_at(height_, index);
  const std::size_t offset = offset_of(width_, height_, index);
  return {width, height, offset, pixels_.subspan(offset, std::size_t{4} * width * height)};
}

void ImageForm::check() const {
  check_image_size(width_, height_);
  require(encoding_ <= Encoding::Linear, "its encoding is unknown");
  require(pixels_.size() == offset_of(width_, height_, level_count()), "its pixels do not match its size");
}

void check_image_size(std::uint64_t width, std::uint64_t height) {
  const std::string claim =
      "the image is " + std::to_string(width) + " x " + std::to_string(height) + " pixels";
  if (width == 0 || height == 0) throw Error(claim + ", which is empty");
  if (width > max_image_side || height > max_image_side || width * height > max_image_pixels)
    throw Error(claim + ", which is too large: the limits are " + std::to_string(max_image_side) +
                " on a side and " + std::to_string(max_image_pixels) + " in all");
}

std::string write_image(std::uint32_t width, std::uint32_t height, std::span<const std::uint8_t> pixels,
                        Encoding encoding) {
  check_image_size(width, height);
  if (pixels.size() != offset_of(width, height, 1)) throw Error("the image's pixels do not match its size");
  const std::uint32_t levels = count_levels(width, height);
  std::vector<std::uint8_t> all(offset_of(width, height, levels));
  std::ranges::copy(pixels, all.begin());
  for (std::uint32_t level = 0; level + 1 < levels; ++level)
    halve(&all[offset_of(width, height, level)], side_at(width, level), side_at(height, level), encoding,
          &all[offset_of(width, height, level + 1)]);
  const ImageHead head{width, height, encoding};
  return write_form(Kind::Image, {bytes_of_one(head), bytes_of(all)});
}

}  // namespace toco::assets
