#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/draw/picture.h"
#include "runtime/geometry.h"

namespace toco {

/// A rotated rectangle with round corners, in pixels. Every shape, glyph and image is one of these, so most
/// pictures are one instanced draw call. `quad.vert` reads it field by field.
struct Quad {
  /// The same numbers as in `quad.frag`.
  enum class Fill : std::uint8_t { Solid, Glyph, Image };

  std::array<float, 2> center{};
  std::array<float, 2> half_size{};
  std::array<float, 2> axis{1, 0};  ///< The direction of its own x; a unit vector.
  float radius = 0;
  float outline = 0;  ///< 0 fills it.
  /// The position in its glyph or image at `center`, and then how that changes from one pixel to the next.
  std::array<float, 4> mapping{};
  std::array<std::uint32_t, 2> texels{};  ///< The width and height of its glyph or image.
  std::uint32_t first_word = 0;           ///< Where those start in `DrawList::words`.
  Rgba color = 0;
  Fill fill = Fill::Solid;
};

/// The uniform block of `points.vert`.
struct PointsHeader {
  std::array<float, 2> origin{};  ///< Of the canvas, in pixels.
  float scale = 1;
  Rgba tint = 0;
  std::uint32_t spacing = 0;
  std::uint32_t glow = 0;
};

/// A quad that takes a draw call of its own, since it reads other buffers or runs other shaders.
struct OwnDraw {
  enum class Kind : std::uint8_t { Image, Points, Shader };

  Kind kind = Kind::Image;
  std::size_t quad = 0;  ///< For points it means nothing, and for a shader it is whole pixels of the canvas.
  Block uniforms;
  std::vector<Block> arrays;
  std::shared_ptr<const Shader> shader;
};

/// A picture laid out for a target of one size: all that the renderer needs.
struct DrawList {
  PixelSize size;
  Rgba background = 0;
  Vec2 clip_origin;  ///< With `clip_size`, the canvas: only the overlay is drawn outside it.
  PixelSize clip_size;
  std::vector<Quad> quads;        ///< From back to front.
  std::size_t overlay_quads = 0;  ///< How many of the last quads may lie anywhere on the target.
  /// The texels of images (one `Rgba` to a word) and of glyphs (four coverages to a word), row by row.
  /// Blocks that are on no device are here too.
  std::vector<std::uint32_t> words;
  std::vector<OwnDraw> own_draws;  ///< In the order of their quads.
};

}  // namespace toco
