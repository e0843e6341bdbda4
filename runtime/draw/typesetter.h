#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>

#include "runtime/draw/easel.h"
#include "runtime/draw/lines.h"
#include "runtime/draw/placement.h"
#include "runtime/draw/supplies.h"
#include "runtime/draw/typeface.h"

namespace toco {

/// Turns texts into quads. Glyphs are drawn at the size they have on the screen, and kept between frames.
class Typesetter {
 public:
  /// Must come before the first `add` to a list that is new or was cleared.
  void start_list();

  /// Adds the glyphs of `text` that can be seen. The built-in font stands in for one that is loading,
  /// faintly, and for a faulty one, in magenta. `tint` multiplies the outline, as it has the command's
  /// colour.
  /// @throws Error past `max_quads` or `max_texel_words`.
  void add(const Picture::Text& text, const Picture::Command& command, Rgba tint, const Placement& placement,
           Supplies& supplies, Easel& easel);

 private:
  struct CachedGlyph {
    GlyphBitmap bitmap;
    std::uint64_t list = 0;  ///< The last list that it was copied into, and where.
    std::uint32_t first_word = 0;
  };

  struct Face {
    std::shared_ptr<const LoadedAsset> asset;  ///< Null for a built-in font.
    std::unique_ptr<Typeface> type;            ///< Null if the asset's outlines are damaged.
    std::unordered_map<std::uint64_t, CachedGlyph> glyphs;
    std::uint64_t list = 0;  ///< The last that used it.
  };

  /// One coat of a text: its letters, or the border behind them.
  struct Coat {
    double size = 0;
    double spread = 0;  ///< In font sizes.
    Rgba color = 0;
  };

  Face& built_in(bool bold);
  Face& face_of(const std::shared_ptr<const LoadedAsset>& asset);
  const CachedGlyph& glyph_of(Face& face, std::uint32_t id, double pixels, double shift, double spread,
                              Easel& easel);
  void add_glyph(Face& face, std::uint32_t id, Vec2 at, const Coat& coat, const Placement& placement,
                 Easel& easel);

  std::array<Face, 2> built_in_;  ///< Regular, bold.
  std::map<const LoadedAsset*, Face> faces_;
  std::uint64_t list_ = 0;
  std::size_t cached_bytes_ = 0;
};

}  // namespace toco
