#include "runtime/draw/typeface.h"

#include <utf8proc.h>

#include <array>

#include "runtime/draw/lines.h"
#include "runtime/draw/shaper.h"

namespace toco {
namespace {

constexpr char32_t box = 0x25a1;

/// Hebrew to Myanmar, and Khmer and Mongolian.
bool needs_shaping(char32_t character) {
  return (character >= 0x590 && character < 0x10a0) || (character >= 0x1780 && character < 0x18b0);
}

bool is_accent(char32_t character) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
}

/// The one character for a letter and an accent, or 0.
char32_t composed(char32_t letter, char32_t accent) {
  std::array pair{static_cast<utf8proc_int32_t>(letter), static_cast<utf8proc_int32_t>(accent)};
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
  return utf8proc_normalize_utf32(pair.data(), pair.size(), options) == 1 ? static_cast<char32_t>(pair[0])
                                                                          : 0;
}

}  // namespace

Typeface::Typeface(std::span<const unsigned char> outlines, assets::Measures measures)
    : outlines_(outlines), font_(outlines), measures_(measures) {}

Typeface::~Typeface() = default;

bool Typeface::shape(std::string_view line, double anchor) {
  if (!Shaper::available()) return false;
  if (shaper_ == nullptr) shaper_ = std::make_unique<Shaper>(outlines_);
  const double width = shaper_->shape(line, glyphs_);
  const double shift = (width_of(line, measures_) - width) * anchor;
  for (PlacedGlyph& glyph : glyphs_) glyph.at.x += shift;
  return true;
}

const std::vector<PlacedGlyph>& Typeface::place(std::string_view line, double anchor) {
  glyphs_.clear();
  const double unit = 1.0 / measures_.units();
  std::int64_t x = 0;
  assets::Measures::Letter last;
  char32_t bare = 0;  // The last glyph's character, while an accent may still join it.
  for (std::string_view rest = line; !rest.empty();) {
    const char32_t character = next_character(rest);
    const std::uint32_t id = font_.glyph_of(character);
    if (id != 0 && needs_shaping(character) && shape(line, anchor)) break;
    if (const assets::Measures::Letter letter = measures_.letter(character); letter.advance() != 0) {
      x += measures_.kerning(last, letter);
      bare = character == ' ' || character == '\t' || character == 0xa0 ? 0 : character;
      if (bare != 0)
        glyphs_.push_back({id != 0 ? id : font_.glyph_of(box), {static_cast<double>(x) * unit, 0}});
      x += letter.advance();
      last = letter;
    } else if (is_accent(character)) {
      bare = bare != 0 ? composed(bare, character) : 0;
      if (bare != 0 && font_.glyph_of(bare) != 0) {
        glyphs_.back().id = font_.glyph_of(bare);
      } else if (id != 0) {
        glyphs_.push_back({id, {static_cast<double>(x) * unit - font_.advance(id), 0}});
        bare = 0;
      }
    }
  }
  return glyphs_;
}

}  // namespace toco
