#include "compiler/assets/importer/import_font.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb-ot.h>
#include <hb.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "vm/assets/font.h"
#include "vm/error.h"

namespace toco::assets {
namespace {

using Characters = std::vector<char32_t>;
using Range = std::pair<char32_t, char32_t>;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t most_bytes = std::size_t{64} << 20;
constexpr std::size_t most_classes = 256;
constexpr char32_t last_character = 0x10ffff;
constexpr char32_t box = 0x25a1;

/// Pairs are kerned within each of these scripts, and with the signs. Trying every pair would take minutes.
struct Script {
  hb_script_t tag;
  std::array<Range, 2> letters;
};
constexpr std::array<Script, 3> scripts{{{HB_SCRIPT_CYRILLIC, {{{0x400, 0x45f}, {0x490, 0x491}}}},
                                         {HB_SCRIPT_GREEK, {{{0x386, 0x3a1}, {0x3a3, 0x3ce}}}},
                                         {HB_SCRIPT_LATIN, {{{0x41, 0x17f}, {0x218, 0x21b}}}}}};
constexpr std::array<Range, 5> signs{
    {{0x20, 0x40}, {0xab, 0xab}, {0xbb, 0xbb}, {0x2013, 0x201e}, {0x2026, 0x2026}}};
/// Control characters, the soft hyphen, marks of direction and joining, variation selectors, and the BOM.
constexpr std::array<Range, 8> unseen{{{0, 0x1f},
                                       {0x7f, 0x9f},
                                       {0xad, 0xad},
                                       {0x200b, 0x200f},
                                       {0x202a, 0x202e},
                                       {0x2060, 0x2069},
                                       {0xfe00, 0xfe0f},
                                       {0xfeff, 0xfeff}}};

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

/// The kerning of pairs, by first character and then by second.
using Pairs = std::map<char32_t, std::map<char32_t, std::int16_t>>;

class Source {
 public:
  explicit Source(std::string_view file)
      : blob_(hb_blob_create(file.data(), static_cast<unsigned>(file.size()), HB_MEMORY_MODE_READONLY,
                             nullptr, nullptr),
              hb_blob_destroy),
        face_(hb_face_create(blob_.get(), 0), hb_face_destroy),
        font_(hb_font_create(face_.get()), hb_font_destroy) {}

  [[nodiscard]] std::uint32_t units() const { return hb_face_get_upem(face_.get()); }

  [[nodiscard]] std::uint32_t cap_height() const {
    hb_position_t height = 0;
    hb_glyph_extents_t extents{};
    hb_ot_metrics_get_position(font_.get(), HB_OT_METRICS_TAG_CAP_HEIGHT, &height);
    if (height <= 0 && glyph('H') != 0 && hb_font_get_glyph_extents(font_.get(), glyph('H'), &extents) != 0)
      height = extents.y_bearing;
    return height > 0 ? std::min(height, 0xffff) : units() * 7 / 10;
  }

  [[nodiscard]] Characters characters() const {
    const Owner<hb_set_t> set(hb_set_create(), hb_set_destroy);
    hb_face_collect_unicodes(face_.get(), set.get());
    Characters found;
    for (hb_codepoint_t at = HB_SET_VALUE_INVALID;
         hb_set_next(set.get(), &at) != 0 && at <= last_character;) {
      if (glyph(at) != 0) found.push_back(at);
    }
    return found;
  }

  [[nodiscard]] hb_codepoint_t glyph(char32_t character) const {
    hb_codepoint_t found = 0;
    return hb_font_get_nominal_glyph(font_.get(), character, &found) != 0 ? found : 0;
  }

  [[nodiscard]] std::uint32_t advance(char32_t character) const {
    return std::clamp(hb_font_get_glyph_h_advance(font_.get(), glyph(character)), 0, 0xffff);
  }

  /// Shapes each character before all the others, in one text.
  void find_kerning(const Characters& characters, hb_script_t script, Pairs& pairs) const {
    std::vector<hb_feature_t> unwanted;
    for (const char* name : {"calt", "ccmp", "clig", "liga", "locl", "rlig"})
      unwanted.push_back({hb_tag_from_string(name, -1), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END});
    for (const char32_t first : characters) {
      Words text;
      for (const char32_t second : characters) text.insert(text.end(), {first, second});
      const Owner<hb_buffer_t> buffer(hb_buffer_create(), hb_buffer_destroy);
      hb_buffer_add_utf32(buffer.get(), text.data(), static_cast<int>(text.size()), 0, -1);
      // Left unset, the language would come from the machine's locale.
      const hb_segment_properties_t properties{HB_DIRECTION_LTR, script, hb_language_from_string("und", -1)};
      hb_buffer_set_segment_properties(buffer.get(), &properties);
      hb_shape(font_.get(), buffer.get(), unwanted.data(), static_cast<unsigned>(unwanted.size()));
      unsigned count = 0;
      const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer.get(), &count);
      if (count != text.size()) continue;
      for (std::size_t k = 0; k < count; k += 2) {
        const std::int64_t gap =
            std::int64_t{places[k].x_advance} - places[k].x_offset + places[k + 1].x_offset;
        const std::int64_t kerning = std::clamp<std::int64_t>(gap - advance(first), INT16_MIN, INT16_MAX);
        if (kerning != 0) pairs[first][text[k + 1]] = static_cast<std::int16_t>(kerning);
      }
    }
  }

 private:
  Owner<hb_blob_t> blob_;
  Owner<hb_face_t> face_;
  Owner<hb_font_t> font_;
};

/// FreeType is what will draw it.
void check_outlines(std::string_view file) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Error("FreeType could not start");
  FT_Face face = nullptr;
  const bool opens = FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(file.data()),
                                        static_cast<FT_Long>(file.size()), 0, &face) == 0;
  const bool scalable = opens && FT_IS_SCALABLE(face);
  FT_Done_FreeType(library);
  if (!opens) throw Error("the font is damaged or cut short");
  if (!scalable) throw Error("the font has no outlines: it is cut short, or has only bitmaps");
}

bool within(std::span<const Range> ranges, char32_t character) {
  return std::ranges::any_of(
      ranges, [&](Range range) { return character >= range.first && character <= range.second; });
}

bool is_accent(char32_t character) {
  const auto category = hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
  return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
         category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

/// Characters that kern alike share a class. Class 0 does not kern, and takes those that find no room.
struct Classes {
  explicit Classes(const Pairs& pairs) {
    std::map<Pairs::mapped_type, std::uint32_t> known;
    for (const auto& [character, kerning] : pairs) {
      if (!known.contains(kerning)) {
        if (samples.size() == most_classes) continue;
        known[kerning] = static_cast<std::uint32_t>(samples.size());
        samples.push_back(character);
      }
      of[character] = known[kerning];
    }
  }

  std::map<char32_t, std::uint32_t> of;
  Characters samples{0};  ///< One of each class.
};

Pairs transposed(const Pairs& pairs) {
  Pairs other;
  for (const auto& [first, row] : pairs) {
    for (const auto& [second, kerning] : row) other[second][first] = kerning;
  }
  return other;
}

std::map<char32_t, std::uint32_t> advances_of(const Source& source, const Characters& characters) {
  std::map<char32_t, std::uint32_t> advances;
  for (const char32_t character : characters)
    advances[character] = is_accent(character) ? 0 : source.advance(character);
  for (const auto& [first, last] : unseen) {
    for (char32_t character = first; character <= last; ++character) advances[character] = 0;
  }
  const std::uint32_t space = advances.try_emplace(' ', source.units() / 4).first->second;
  advances.try_emplace(0xa0, space);
  advances['\t'] = std::min(4 * space, 0xffffU);
  return advances;
}

void add_pages(const std::map<char32_t, std::uint32_t>& letters, Words& table) {
  const std::uint32_t count = letters.rbegin()->first / Measures::page_size + 1;
  table[Measures::PageCount] = count;
  table.resize(Measures::HeadWords + count);
  std::map<Words, std::uint32_t> known;
  for (std::uint32_t page = 0; page < count; ++page) {
    Words words(Measures::page_size, table[Measures::Missing]);
    for (auto at = letters.lower_bound(page * Measures::page_size);
         at != letters.end() && at->first / Measures::page_size == page; ++at)
      words[at->first % Measures::page_size] = at->second;
    const auto [place, is_new] = known.try_emplace(words, static_cast<std::uint32_t>(table.size()));
    table[Measures::HeadWords + page] = place->second;
    if (is_new) table.insert(table.end(), words.begin(), words.end());
  }
}

void add_kerning(Pairs& pairs, const Classes& rows, const Classes& columns, Words& table) {
  table[Measures::KerningAt] = static_cast<std::uint32_t>(table.size());
  table[Measures::KerningColumns] = static_cast<std::uint32_t>(columns.samples.size());
  std::size_t cell = 0;
  for (const char32_t first : rows.samples) {
    for (const char32_t second : columns.samples) {
      if (cell % 2 == 0) table.push_back(0);
      table.back() |= std::uint32_t{static_cast<std::uint16_t>(pairs[first][second])} << (cell++ % 2 * 16);
    }
  }
}

}  // namespace

std::string import_font(std::string_view file) {
  if (file.size() > most_bytes) throw Error("the font has over 64 MiB; keep only the letters that you need");
  check_outlines(file);
  const Source source(file);
  const Characters characters = source.characters();
  if (characters.empty()) throw Error("the font is damaged, or has no Unicode characters");

  std::map<char32_t, std::uint32_t> letters = advances_of(source, characters);
  Pairs pairs;
  for (const Script& script : scripts) {
    Characters kerned = characters;
    std::erase_if(kerned, [&](char32_t character) {
      return !(within(script.letters, character) || within(signs, character)) || letters[character] == 0;
    });
    source.find_kerning(kerned, script.tag, pairs);
  }
  const Classes rows(pairs);
  const Classes columns(transposed(pairs));
  for (const auto& [character, row] : rows.of) letters[character] |= row << 16U;
  for (const auto& [character, column] : columns.of) letters[character] |= column << 24U;

  Words table(Measures::HeadWords);
  table[Measures::Units] = source.units();
  table[Measures::CapHeight] = source.cap_height();
  table[Measures::Missing] = source.advance(box);
  add_pages(letters, table);
  add_kerning(pairs, rows, columns, table);
  return write_font(Measures(table), file);
}

}  // namespace toco::assets
