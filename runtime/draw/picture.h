#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/geometry.h"

namespace toco {

/// An sRGB colour as 0xRRGGBBAA. Alpha is not multiplied in.
using Rgba = std::uint32_t;

/// What one picture's images and glyphs may hold, in 32-bit words: the 128 MiB that every Vulkan device
/// allows in a storage buffer.
constexpr std::size_t max_texel_words = std::size_t{1} << 25;

/// What one picture may hold of shapes, images and visible glyphs.
constexpr std::size_t max_quads = std::size_t{1} << 22;

/// One tick's `screen`, in canvas units. It refers to nothing in the machine, so it can be drawn again at any
/// size, and it does not stop the program from updating its arrays in place. All its numbers are finite.
struct Picture {
  enum class Shape : std::uint8_t { Rect, Line, Text, Image };

  struct Command {
    Shape shape = Shape::Rect;
    Vec2 at;    ///< A corner, a line's start, or where a text's anchor goes.
    Vec2 size;  ///< To the opposite corner or the line's end. For a text, `y` is the font size.
    Rgba color = 0;
    double radius = 0;      ///< Of a rectangle's corners.
    double stroke = 0;      ///< The width of a line, or of a rectangle's outline (0 fills it).
    std::size_t index = 0;  ///< Into `texts` or `images`.
    std::size_t item = 0;   ///< Its place in `screen`.
  };

  struct Text {
    std::string content;  ///< Any bytes.
    Vec2 anchor;
    bool bold = false;
  };

  struct Image {
    PixelSize size;
    std::size_t first = 0;  ///< Where its rows start in `pixels`.
  };

  Vec2 canvas{1280, 720};
  Rgba background = 0x000000ff;
  std::vector<Command> commands;  ///< From back to front.
  std::vector<Text> texts;
  std::vector<Image> images;
  std::vector<Rgba> pixels;
};

}  // namespace toco
