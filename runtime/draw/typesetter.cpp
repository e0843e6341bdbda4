#include "runtime/draw/typesetter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "vm/error.h"

namespace toco {
namespace {

constexpr double line_spacing = 1.25;
constexpr std::size_t cache_budget = std::size_t{32} << 20;
constexpr std::size_t cache_entry_bytes = 128;

/// Larger glyphs are drawn at this size and magnified, which bounds their memory.
constexpr double max_drawn_size = 1024;
/// Keeps a magnified glyph's corners where f32 can still tell pixels apart.
constexpr double max_font_size = 1e6;
/// Sizes and horizontal positions are rounded to these parts of a pixel.
constexpr double steps_per_pixel = 4;
/// No glyph reaches further from its place on the baseline than this many font sizes.
constexpr double max_reach = 3;

bool within(double position, double reach, int size) { return position > -reach && position < size + reach; }

/// Control characters have no glyph: a tab is four spaces, and the others, such as the CR of CRLF, are
/// dropped.
std::string printable(std::string_view line) {
  std::string result;
  for (const char c : line) {
    if (c == '\t') result += "    ";
    if (static_cast<unsigned char>(c) >= ' ' && c != '\x7f') result += c;
  }
  return result;
}

}  // namespace

Typesetter::Typesetter() : faces_{Face(false), Face(true)} {}

void Typesetter::start_list() {
  ++list_;
  if (cached_bytes_ <= cache_budget) return;
  for (Face& face : faces_) {
    face.lines.clear();
    face.glyphs.clear();
  }
  cached_bytes_ = 0;
}

void Typesetter::add(const Picture::Text& text, Vec2 at, double font_size, Rgba color, DrawList& list) {
  if (font_size < 1 || font_size > max_font_size) return;
  Face& face = faces_.at(text.bold ? 1 : 0);
  std::string_view rest = std::string_view(text.content).substr(0, max_text_bytes);

  const double cap_height = face.font.cap_height() * font_size;
  const double advance = line_spacing * font_size;
  const double height = cap_height + static_cast<double>(std::ranges::count(rest, '\n')) * advance;
  const double reach = max_reach * font_size;
  double baseline = at.y - text.anchor.y * height + cap_height;
  while (!rest.empty()) {
    const std::string_view content = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(content.size() + 1, rest.size()));
    if (within(baseline, reach, list.size.height)) {
      const ShapedLine& line = shaped(face, content);
      const Vec2 start{at.x - text.anchor.x * line.width * font_size, baseline};
      for (const ShapedLine::Glyph& glyph : line.glyphs) {
        const Vec2 place = start + glyph.at * font_size;
        if (within(place.x, reach, list.size.width)) add_glyph(face, glyph.id, place, font_size, color, list);
      }
    }
    baseline += advance;
  }
}

const ShapedLine& Typesetter::shaped(Face& face, std::string_view line) {
  const auto [entry, is_new] = face.lines.try_emplace(printable(line));
  if (is_new) {
    entry->second = face.font.shape(entry->first);
    cached_bytes_ +=
        cache_entry_bytes + line.size() + entry->second.glyphs.size() * sizeof(ShapedLine::Glyph);
  }
  return entry->second;
}

void Typesetter::add_glyph(Face& face, std::uint32_t id, Vec2 at, double font_size, Rgba color,
                           DrawList& list) {
  const double zoom = std::max(1.0, font_size / max_drawn_size);
  const double size_steps = std::round(font_size / zoom * steps_per_pixel);
  const double x = std::round(at.x * steps_per_pixel) / steps_per_pixel;
  const Vec2 pen{std::floor(x), std::round(at.y)};
  const double shift = zoom > 1 ? 0 : x - pen.x;

  const std::uint64_t key = std::uint64_t{id} << 32U | static_cast<std::uint64_t>(size_steps) << 8U |
                            static_cast<std::uint64_t>(shift * steps_per_pixel);
  const auto [entry, is_new] = face.glyphs.try_emplace(key);
  CachedGlyph& glyph = entry->second;
  if (is_new) {
    glyph.bitmap = face.font.rasterize(id, size_steps / steps_per_pixel, shift);
    cached_bytes_ += cache_entry_bytes + glyph.bitmap.coverage.size();
  }
  const GlyphBitmap& bitmap = glyph.bitmap;
  if (bitmap.coverage.empty()) return;

  if (glyph.list != list_) {
    const std::size_t first = list.words.size();
    const std::size_t end = first + (bitmap.coverage.size() + 3) / 4;
    if (end > max_texel_words) {
      throw Error(
          fmt::format("the images and letters in `screen` need more than {} MiB; draw fewer or smaller ones",
                      max_texel_words * 4 >> 20U));
    }
    list.words.resize(end);
    std::memcpy(&list.words[first], bitmap.coverage.data(), bitmap.coverage.size());
    glyph.list = list_;
    glyph.first_word = static_cast<std::uint32_t>(first);
  }
  if (list.quads.size() >= max_quads) {
    throw Error(fmt::format("`screen` shows more than {} shapes and letters; draw fewer", max_quads));
  }

  const Vec2 half{bitmap.size.width / 2.0, bitmap.size.height / 2.0};
  const Vec2 center = pen + (bitmap.corner + half) * zoom;
  const auto step = static_cast<float>(1 / zoom);
  list.quads.push_back({.center = {static_cast<float>(center.x), static_cast<float>(center.y)},
                        .half_size = {static_cast<float>(half.x * zoom), static_cast<float>(half.y * zoom)},
                        .mapping = {static_cast<float>(half.x), static_cast<float>(half.y), step, step},
                        .texels = {static_cast<std::uint32_t>(bitmap.size.width),
                                   static_cast<std::uint32_t>(bitmap.size.height)},
                        .first_word = glyph.first_word,
                        .color = color,
                        .fill = Quad::Fill::Glyph});
}

}  // namespace toco
