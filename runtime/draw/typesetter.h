#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "runtime/draw/draw_list.h"
#include "runtime/draw/font.h"
#include "runtime/draw/picture.h"

namespace toco {

/// Turns texts into quads. Glyphs are drawn at the size they have on the screen, and kept between frames.
class Typesetter {
 public:
  /// Longer texts are cut here.
  static constexpr std::size_t max_text_bytes = std::size_t{1} << 20;

  Typesetter();

  /// Must come before the first `add` to a list that is new or was cleared.
  void start_list();

  /// Adds the glyphs of `text` that can be seen. `at` and `font_size` are in pixels.
  /// @throws Error past `max_quads` or `max_texel_words`.
  void add(const Picture::Text& text, Vec2 at, double font_size, Rgba color, DrawList& list);

 private:
  struct CachedGlyph {
    GlyphBitmap bitmap;
    std::uint64_t list = 0;  ///< The last list that it was copied into, and where.
    std::uint32_t first_word = 0;
  };

  struct Face {
    explicit Face(bool bold) : font(built_in_font(bold)) {}

    Font font;
    std::unordered_map<std::string, ShapedLine> lines;
    std::unordered_map<std::uint64_t, CachedGlyph> glyphs;
  };

  const ShapedLine& shaped(Face& face, std::string_view line);
  void add_glyph(Face& face, std::uint32_t id, Vec2 at, double font_size, Rgba color, DrawList& list);

  std::array<Face, 2> faces_;  ///< Regular, bold.
  std::uint64_t list_ = 0;
  std::size_t cached_bytes_ = 0;
};

}  // namespace toco
