#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/draw/typeface.h"

namespace toco {

/// Joins and orders the letters of scripts such as Arabic and Devanagari. It loads the machine's HarfBuzz
/// when first asked, so that a built game does not need that library.
class Shaper {
 public:
  /// Whether the machine has HarfBuzz.
  static bool available();

  /// HarfBuzz must be available, and `file` must outlive the shaper.
  explicit Shaper(std::span<const unsigned char> file);
  Shaper(const Shaper&) = delete;
  Shaper& operator=(const Shaper&) = delete;
  ~Shaper();

  /// Replaces `glyphs`, and gives the line's width at a font size of 1. A line has one direction.
  double shape(std::string_view line, std::vector<PlacedGlyph>& glyphs);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace toco
