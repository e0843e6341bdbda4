#include "runtime/draw/lines.h"

#include <algorithm>
#include <bit>

namespace toco {
namespace {

using assets::Measures;

constexpr char32_t replacement = 0xfffd;

/// A line's bytes, and its width in the font's units.
struct Span {
  std::size_t from = 0;
  std::size_t to = 0;
  std::int64_t width = 0;
};

/// Chinese and Japanese have no spaces: a line may break before any of their letters.
bool stands_alone(char32_t character) { return character >= 0x3040 && character < 0xa000; }

/// A line breaks after spaces or a hyphen, or inside a word that no line could hold. `limit` is 0 for none.
std::vector<Span> break_lines(std::string_view text, const Measures& measures, std::int64_t limit) {
  struct Pen {
    std::size_t start = 0;
    std::int64_t x = 0;
    std::int64_t ink = 0;  ///< `x` without trailing spaces.
    Measures::Letter last;
    bool open = false;  ///< A line may break here.
  } pen;
  struct Gap {
    std::size_t at = 0;
    std::int64_t ink = 0;
    std::int64_t x = 0;
  } gap;
  std::vector<Span> lines;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t at = text.size() - rest.size();
    const char32_t character = next_character(rest);
    if (character == '\n') {
      lines.push_back({pen.start, at, pen.x});
      pen = {at + 1};
    }
    const Measures::Letter letter = measures.letter(character);
    if (character == '\n' || letter.advance() == 0) continue;
    const bool space = character == ' ' || character == '\t';
    std::int64_t x = pen.x + measures.kerning(pen.last, letter);
    if (!space && pen.ink > 0) {
      const Gap here{at, pen.ink, x};
      if (pen.open || stands_alone(character)) gap = here;
      if (limit > 0 && x + letter.advance() > limit) {
        if (gap.at <= pen.start || x - gap.x + letter.advance() > limit) gap = here;
        lines.push_back({pen.start, gap.at, gap.ink});
        pen.start = gap.at;
        x -= gap.x;
      }
    }
    x += letter.advance();
    pen = {pen.start, x, space ? pen.ink : x, letter, space || (character == '-' && !pen.open)};
  }
  lines.push_back({pen.start, text.size(), pen.x});
  return lines;
}

}  // namespace

char32_t next_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  char32_t character = lead & 0x7fU >> size;
  bool sound = size >= 2 && size <= 4 && size <= text.size();
  for (std::size_t k = 1; sound && k < size; ++k) {
    const auto next = static_cast<unsigned char>(text[k]);
    sound = (next & 0xc0U) == 0x80;
    character = character << 6U | (next & 0x3fU);
  }
  text.remove_prefix(sound ? size : 1);
  return sound || size == 0 ? character : replacement;
}

double width_of(std::string_view line, const Measures& measures) {
  return static_cast<double>(break_lines(line, measures, 0).front().width) / measures.units();
}

std::vector<TextLine> lines_of(const Picture::Text& text, Vec2 at, double size, const Measures& measures) {
  const std::string_view content = std::string_view(text.content).substr(0, max_text_bytes);
  // In f32, as the graph has it.
  const float units =
      static_cast<float>(text.width) / static_cast<float>(size) * static_cast<float>(measures.units());
  const float limit = text.width > 0 && size > 0 ? std::clamp(units + 0.5F, 1.0F, 1e9F) : 0;
  const std::vector<Span> spans = break_lines(content, measures, static_cast<std::int64_t>(limit));

  const double unit = size / measures.units();
  const double cap_height = measures.cap_height() * unit;
  const double advance = text.spacing * size;
  double top = at.y - text.anchor.y * (cap_height + static_cast<double>(spans.size() - 1) * advance);
  std::vector<TextLine> lines;
  lines.reserve(spans.size());
  for (const Span& span : spans) {
    const double width = static_cast<double>(span.width) * unit;
    const Vec2 corner{at.x - text.anchor.x * width, top};
    lines.push_back(
        {content.substr(span.from, span.to - span.from), {corner, corner + Vec2{width, cap_height}}});
    top += advance;
  }
  return lines;
}

}  // namespace toco
