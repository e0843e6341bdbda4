#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/geometry.h"

namespace toco {

class Shader;
namespace compute {
struct Lease;
}

/// An sRGB colour as 0xRRGGBBAA. Alpha is not multiplied in.
using Rgba = std::uint32_t;

/// What one picture's images and glyphs may hold, in 32-bit words: the 128 MiB that every Vulkan device
/// allows in a storage buffer.
constexpr std::size_t max_texel_words = std::size_t{1} << 25;

/// What one picture may hold of shapes, images and visible glyphs.
constexpr std::size_t max_quads = std::size_t{1} << 22;

/// The first word from this one on at which any device can start a binding.
constexpr std::size_t align_block(std::size_t word) { return (word + 63) / 64 * 64; }

/// The columns of an array of 32-bit numbers, as a shader reads them.
struct Block {
  /// Null unless they are on the device that draws. A picture with such a block is for one thread.
  std::shared_ptr<const compute::Lease> lease;
  std::size_t first = 0;    ///< Otherwise, where they start among the picture's words.
  std::size_t words = 0;    ///< Of all the columns.
  std::size_t length = 0;   ///< Of one,
  std::size_t spacing = 0;  ///< and how far they are apart.
};

/// One tick's `screen`, in canvas units. It refers to nothing in the machine, so it can be drawn again at any
/// size, and it does not stop the program from updating its arrays in place. All its numbers are finite.
struct Picture {
  enum class Shape : std::uint8_t { Rect, Line, Text, Image, Points, Shader };

  struct Command {
    Shape shape = Shape::Rect;
    Vec2 at;    ///< A corner, a line's start, or where a text's anchor goes.
    Vec2 size;  ///< To the opposite corner or the line's end. For a text, `y` is the font size.
    Rgba color = 0;
    double radius = 0;      ///< Of a rectangle's corners.
    double stroke = 0;      ///< The width of a line, or of a rectangle's outline (0 fills it).
    std::size_t index = 0;  ///< Into `texts`, `images`, `points` or `shadings`.
    std::size_t item = 0;   ///< Its place in `screen`.
  };

  struct Text {
    std::string content;  ///< Any bytes.
    Vec2 anchor;
    bool bold = false;
  };

  struct Image {
    PixelSize size;
    std::size_t first = 0;                        ///< Where its rows start in `pixels`,
    std::shared_ptr<const compute::Lease> lease;  ///< unless they are on the device that draws.
  };

  struct Points {
    Block block;  ///< Its columns are x, y, colour and radius.
    bool glow = false;
  };

  struct Shading {
    std::shared_ptr<const Shader> shader;
    std::vector<std::uint32_t> values;  ///< Two words for each number that it captures.
    std::vector<Block> arrays;
  };

  Vec2 canvas{1280, 720};
  Rgba background = 0x000000ff;
  std::vector<Command> commands;  ///< From back to front.
  std::vector<Text> texts;
  std::vector<Image> images;
  std::vector<Points> points;
  std::vector<Shading> shadings;
  std::vector<Rgba> pixels;  ///< Also the words of its blocks.
};

}  // namespace toco
