#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/draw/font.h"
#include "vm/assets/font.h"

namespace toco {

class Shaper;

/// A glyph in a line at a font size of 1. It has no hinting, so it scales to every size.
struct PlacedGlyph {
  std::uint32_t id = 0;
  Vec2 at;  ///< From the start of the baseline; y points down.
};

/// A font's outlines with its measures.
class Typeface {
 public:
  /// The memory of both must outlive it.
  /// @throws Error if the outlines are damaged.
  Typeface(std::span<const unsigned char> outlines, assets::Measures measures);
  Typeface(const Typeface&) = delete;
  Typeface& operator=(const Typeface&) = delete;
  ~Typeface();

  [[nodiscard]] Font& font() { return font_; }
  [[nodiscard]] const assets::Measures& measures() const { return measures_; }

  /// The glyphs of a line, where the measures put them. Characters that the font lacks become boxes.
  /// A line in a script whose letters join or change places is shaped, and then fitted to its measured width
  /// at `anchor`. Valid until the next call.
  const std::vector<PlacedGlyph>& place(std::string_view line, double anchor);

 private:
  bool shape(std::string_view line, double anchor);

  std::span<const unsigned char> outlines_;
  Font font_;
  assets::Measures measures_;
  std::unique_ptr<Shaper> shaper_;  ///< Made on first use.
  std::vector<PlacedGlyph> glyphs_;
};

}  // namespace toco
