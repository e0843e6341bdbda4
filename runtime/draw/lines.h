// Breaking a text into lines. `_advance` in std.draw takes the same steps, and tests compare the two.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/draw/picture.h"
#include "vm/assets/font.h"

namespace toco {

/// Longer texts are cut here.
constexpr std::size_t max_text_bytes = std::size_t{1} << 20;

/// Removes the first character from a text that has one. A byte that starts none gives U+FFFD.
char32_t next_character(std::string_view& text);

/// The width of a text with no line breaks, at a font size of 1.
double width_of(std::string_view line, const assets::Measures& measures);

struct TextLine {
  std::string_view content;
  Box box;  ///< From the top of its capitals to its baseline.
};

/// The lines of a text of that font size, whose anchor is at `at`. They refer to `text`.
std::vector<TextLine> lines_of(const Picture::Text& text, Vec2 at, double size,
                               const assets::Measures& measures);

}  // namespace toco
