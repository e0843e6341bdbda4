#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/geometry.h"

namespace toco {

/// One line of text, laid out at a font size of 1. It has no hinting, so it scales to every size.
struct ShapedLine {
  struct Glyph {
    std::uint32_t id = 0;
    Vec2 at;  ///< From the start of the baseline; y points down.
  };
  std::vector<Glyph> glyphs;
  double width = 0;
};

/// How much of each pixel a glyph covers, row by row.
struct GlyphBitmap {
  PixelSize size;
  Vec2 corner;  ///< Its top left, from the glyph's place on the baseline.
  std::vector<std::uint8_t> coverage;
};

/// A TrueType or OpenType font. HarfBuzz lays it out and FreeType draws it.
class Font {
 public:
  /// `file` must outlive the font.
  explicit Font(std::span<const unsigned char> file);
  ~Font();
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;

  /// Applies kerning and places accents. Missing characters, and bytes that are not UTF-8, become boxes.
  [[nodiscard]] ShapedLine shape(std::string_view line) const;

  /// The glyph of one character, or 0 if the font has none.
  [[nodiscard]] std::uint32_t glyph_of(char32_t character) const;
  /// How wide a glyph is at a font size of 1, with no kerning.
  [[nodiscard]] double advance(std::uint32_t glyph) const;

  /// Draws a glyph at a font size of `pixels`, moved right by `shift`, a fraction of a pixel.
  /// `hinted` fits its heights to whole pixels, which is sharper but does not scale smoothly.
  [[nodiscard]] GlyphBitmap rasterize(std::uint32_t glyph, double pixels, double shift, bool hinted = false);

  /// The height of capital letters at a font size of 1.
  [[nodiscard]] double cap_height() const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// The font that is built into the runtime, so that text looks the same on every machine.
std::span<const unsigned char> built_in_font(bool bold);

}  // namespace toco
