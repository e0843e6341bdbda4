#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/geometry.h"

namespace toco {

/// How much of each pixel a glyph covers, row by row.
struct GlyphBitmap {
  PixelSize size;
  Vec2 corner;  ///< Its top left, from the glyph's place on the baseline.
  std::vector<std::uint8_t> coverage;
};

/// A TrueType or OpenType font's outlines, which FreeType draws. Its `assets::Measures` lay text out.
class Font {
 public:
  /// `file` must outlive the font.
  /// @throws Error if it is no such font.
  explicit Font(std::span<const unsigned char> file);
  ~Font();
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;

  /// The glyph of one character, or 0 if the font has none.
  [[nodiscard]] std::uint32_t glyph_of(char32_t character) const;
  /// How wide a glyph is at a font size of 1, with no kerning.
  [[nodiscard]] double advance(std::uint32_t glyph) const;

  /// Draws a glyph at a font size of `pixels`, moved right by `shift`, a fraction of a pixel.
  /// `hinted` fits its heights to whole pixels, which is sharper but does not scale smoothly. `spread`
  /// thickens it by that many pixels on every side.
  [[nodiscard]] GlyphBitmap rasterize(std::uint32_t glyph, double pixels, double shift, bool hinted = false,
                                      double spread = 0);

  /// The height of capital letters at a font size of 1.
  [[nodiscard]] double cap_height() const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// The font that is built into the runtime, so that text looks the same on every machine.
std::span<const unsigned char> built_in_font(bool bold);

}  // namespace toco
