#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/draw/affine.h"
#include "runtime/geometry.h"

namespace toco {

class Asset;
class Shader;
namespace scene {
struct Scene;
}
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

/// How a colour joins what is behind it. The names are those of `draw.Blend`, in its order.
enum class Blend : std::uint8_t { Normal, Add, Multiply, Screen, Subtract, Erase, Mask };

/// How a canvas fills a window. The names are those of `draw.Scaling`, in its order.
enum class Scaling : std::uint8_t { Fit, Whole, Pixels };

/// One tick's `screen`, in canvas units. It refers to nothing in the machine, so it can be drawn again at any
/// size, and it does not stop the program from updating its arrays in place. The numbers of its commands and
/// groups are finite.
struct Picture {
  // clang-format off
  enum class Shape : std::uint8_t {
    Rect, Line, Text, Image, Points, Shader, Sprite, Patch, Stamps, Tiles, Figure, Surface, Scene
  };
  // clang-format on

  struct Command {
    Shape shape = Shape::Rect;
    /// A corner, a line's start, or where the anchor of a text, sprite or patch goes.
    Vec2 at;
    /// To the opposite corner or the line's end. For a text, `y` is the font size. For a sprite it is the
    /// scale, and for tiles the size of one.
    Vec2 size;
    Rgba color = 0;
    double radius = 0;  ///< Of a rectangle's corners. For a patch, how many texels its border has.
    double stroke = 0;  ///< The width of a line, or of an outline (0 fills the shape).
    /// Into the list for its shape: `sheets` for a sprite or patch, and `batches` for stamps and tiles.
    std::size_t index = 0;
    std::size_t item = 0;     ///< Its place in `screen`.
    std::uint32_t group = 0;  ///< Into `groups`.
    std::int32_t frame = 0;   ///< Of a sprite or patch,
    double angle = 0;         ///< and how far that is turned about its anchor.
  };

  /// What all the brackets around a command add up to.
  struct Group {
    Affine transform;              ///< To the units of the canvas, or of the texture that it is drawn into.
    Box clip = Box::everything();  ///< In those units.
    Rgba tint = 0xffffffff;
    Blend blend = Blend::Normal;
    double layer = 0;            ///< Lower ones are drawn first.
    std::uint32_t surface = 0;   ///< Into `surfaces`, counting from 1. The canvas is 0.
    std::uint32_t gradient = 0;  ///< Into `gradients`, counting from 1.
  };

  /// Commands that are drawn apart from the rest. With a name they make a texture for sheets. Otherwise one
  /// command lays them on their parent, cut to its rectangle unless that has no size.
  struct Surface {
    std::string name;
    PixelSize size;
    Rgba background = 0;
  };

  struct Gradient {
    struct Stop {
      float at = 0;
      Rgba color = 0;
    };
    /// To the units of its surface. It runs from (0, 0) to (1, 0), or from there out to the unit circle.
    Affine transform;
    bool radial = false;
    std::vector<Stop> stops;  ///< In order, and at least one.
  };

  struct Text {
    std::string content;  ///< Any bytes.
    Vec2 anchor;
    bool bold = false;
    std::shared_ptr<const Asset> font;  ///< Null for the built-in one.
    double width = 0;                   ///< At which lines wrap, if it is above 0.
    double spacing = 1.25;              ///< From one baseline to the next, in font sizes.
    double outline = 0;                 ///< How far a border reaches beyond the letters.
    Rgba outline_color = 0;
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

  /// An image, cut into frames.
  struct Sheet {
    /// Whole texels, as a shader reads them.
    struct Region {
      std::int32_t x = 0;
      std::int32_t y = 0;
      std::int32_t width = 0;
      std::int32_t height = 0;
    };
    std::shared_ptr<const Asset> image;
    std::string surface;          ///< The name of the texture that it shows, if it has no image.
    std::vector<Region> regions;  ///< Its frames. Without any they are a grid of cells, row by row.
    PixelSize cell;               ///< A size of 0 is that of the image.
    int margin = 0;
    int spacing = 0;
    Vec2 anchor;
    bool smooth = false;
  };

  /// Many frames of one sheet. The columns of stamps are angle, x, y, colour, frame, and the scale's x and y.
  /// Tiles have one column, row by row.
  struct Batch {
    std::size_t sheet = 0;
    Block block;
    PixelSize cells;  ///< Of tiles.
  };

  /// A path that is filled, or with a `stroke` drawn as a line. The names of its enums are std.draw's.
  struct Figure {
    enum class Cap : std::uint8_t { Round, Butt, Square };
    enum class Join : std::uint8_t { Round, Miter, Bevel };
    struct Step {
      enum class Verb : std::uint8_t { Move, Line, Bend, Curve, Arc, Close };
      Verb verb = Verb::Line;
      Vec2 to;  ///< For an arc: its centre,
      Vec2 a;   ///< The control points. For an arc: its radii,
      Vec2 b;   ///< and its first and last angle.
    };
    std::vector<Step> steps;
    Cap cap = Cap::Round;
    Join join = Join::Round;
    bool even_odd = false;
  };

  Vec2 canvas{1280, 720};
  Rgba background = 0x000000ff;
  std::vector<Command> commands;  ///< From back to front.
  std::vector<Text> texts;
  std::vector<Image> images;
  std::vector<Points> points;
  std::vector<Shading> shadings;
  std::vector<Rgba> pixels;  ///< Also the words of its blocks.
  Scaling scaling = Scaling::Fit;
  std::vector<Group> groups = std::vector<Group>(1);  ///< The first does nothing.
  std::vector<Surface> surfaces;
  std::vector<Gradient> gradients;
  std::vector<Sheet> sheets;
  std::vector<Batch> batches;
  std::vector<Figure> figures;
  std::vector<std::shared_ptr<const scene::Scene>> scenes;
  std::vector<std::shared_ptr<const Asset>> assets;  ///< All that its program names.
};

/// The product of two colours.
constexpr Rgba tinted(Rgba color, Rgba tint) {
  if (tint == 0xffffffff) return color;
  Rgba product = 0;
  for (const unsigned shift : {0U, 8U, 16U, 24U})
    product |= ((color >> shift & 0xffU) * (tint >> shift & 0xffU) + 127) / 255 << shift;
  return product;
}

}  // namespace toco
