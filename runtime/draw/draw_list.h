#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/draw/picture.h"
#include "runtime/geometry.h"

namespace toco {

struct LoadedAsset;
enum class Patience : std::uint8_t;

/// A parallelogram with round corners, in pixels. Every shape, glyph and image is made of these, so most
/// pictures are a few instanced draw calls. `quad.vert` reads it field by field.
struct Quad {
  /// The same numbers as in `quad.glsl`. The first three read a buffer, and the others their draw's texture.
  enum class Fill : std::uint32_t { Solid, Glyph, Image, Sharp, Smooth };

  std::array<float, 2> center{};
  std::array<float, 2> half_size{};
  std::array<float, 2> axis{1, 0};    ///< The direction of its own x,
  std::array<float, 2> across{0, 1};  ///< and of its y; unit vectors.
  /// The position in its glyph or image at `center`, and then how that changes with a pixel along each axis.
  std::array<float, 4> mapping{};
  /// The width and height of its glyph or image. For a texture, where the part that it may read starts and
  /// ends on each axis, in the low and high 16 bits.
  std::array<std::uint32_t, 2> texels{};
  std::uint32_t first_word = 0;  ///< Where a glyph or image starts in `DrawList::words`.
  Rgba color = 0;
  float radius = 0;
  float outline = 0;  ///< 0 fills it.
  Fill fill = Fill::Solid;
  std::uint32_t gradient = 0;  ///< Where its `GradientHeader` is in `DrawList::words`, if its draw has any.
};

/// An `Affine`, as shaders read it.
struct Matrix {
  std::array<float, 4> steps{};
  std::array<float, 2> origin{};
};

/// Its `Picture::Gradient::Stop`s follow it.
struct GradientHeader {
  Matrix from_pixels;
  std::uint32_t radial = 0;
  std::uint32_t stops = 0;
};

/// The uniform block of `points.vert`.
struct PointsHeader {
  Matrix to_pixels;
  Rgba tint = 0;
  std::uint32_t spacing = 0;
  std::uint32_t glow = 0;
};

/// The uniform block of `sheet.glsl`.
struct SheetHeader {
  Matrix to_pixels;  ///< Of stamps.
  std::array<float, 2> anchor{};
  std::array<std::int32_t, 2> cell{};
  std::int32_t margin = 0;
  std::int32_t gap = 0;
  std::int32_t columns = 0;        ///< Of cells. It is 0 if the frames are regions,
  std::uint32_t first_region = 0;  ///< which start at this word.
  std::int32_t frames = 0;
  std::uint32_t stands_in = 0;  ///< The texture is a placeholder, all of which each frame shows.
  Rgba tint = 0;
  std::uint32_t spacing = 0;  ///< Of the stamps' columns.
  Quad::Fill fill = Quad::Fill::Sharp;
};

/// An image that draws sample.
struct TextureSource {
  enum class Kind : std::uint8_t {
    Loading,  ///< The quiet placeholder.
    Faulty,   ///< The loud one.
    Asset,
    Pass
  };

  Kind kind = Kind::Loading;
  PixelSize size{1, 1};
  std::shared_ptr<const LoadedAsset> asset;  ///< It holds an image.
  std::size_t pass = 0;                      ///< An earlier one than any that samples it.

  [[nodiscard]] bool stands_in() const { return kind == Kind::Loading || kind == Kind::Faulty; }
};

/// One draw call.
struct Draw {
  enum class Kind : std::uint8_t {
    Quads,     ///< `count` quads from `first`, which read `arrays[0]` if there is one, or else the words.
    Textured,  ///< The same, but they read the texture.
    Tiles,     ///< One quad, and its cells.
    Stamps,
    Points,
    Shader  ///< It covers `clip`.
  };

  Kind kind = Kind::Quads;
  Blend blend = Blend::Normal;
  bool gradient = false;
  Box clip;                 ///< Whole pixels of its target, and at least one.
  std::size_t texture = 0;  ///< Into `DrawList::textures`.
  std::size_t first = 0;
  std::size_t count = 0;
  Block uniforms;
  std::vector<Block> arrays;
  std::shared_ptr<const Shader> shader;
};

/// All that is drawn into one image.
struct Pass {
  PixelSize size;
  Rgba background = 0;
  std::vector<Draw> draws;
  std::shared_ptr<const scene::Scene> scene;  ///< If there is one, it is all.
};

/// A picture laid out for a target of one size: all that the renderer needs.
struct DrawList {
  PixelSize size;
  std::vector<Pass> passes;  ///< The last is the target's own.
  std::vector<Quad> quads;
  /// The texels of images (one `Rgba` to a word) and of glyphs (four coverages to a word), row by row.
  /// Headers, and blocks that are on no device, are here too.
  std::vector<std::uint32_t> words;
  std::vector<TextureSource> textures;  ///< The first is the quiet placeholder, and the second the loud one.
  Patience patience{};                  ///< For the assets of scenes.
};

/// Lists with the same fingerprint look the same, unless they have leases or scenes.
std::uint64_t fingerprint(const DrawList& list);

}  // namespace toco
