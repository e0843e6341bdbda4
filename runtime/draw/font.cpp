#include "runtime/draw/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb-ot.h>
#include <hb.h>

#include <algorithm>
#include <cmath>

#include "vm/error.h"

namespace toco {
namespace {

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class T, auto destroy>
using Owner = std::unique_ptr<T, Destroy<destroy>>;

FT_F26Dot6 to_fixed(double pixels) { return std::lround(pixels * 64); }

}  // namespace

struct Font::Handles {
  Owner<FT_LibraryRec_, FT_Done_FreeType> library;
  Owner<FT_FaceRec_, FT_Done_Face> face;
  Owner<hb_font_t, hb_font_destroy> shaper;
  double unit = 0;  ///< One of the font's own units, at a font size of 1.
};

Font::Font(std::span<const unsigned char> file) : handles_(std::make_unique<Handles>()) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Error("FreeType could not start");
  handles_->library.reset(library);
  FT_Face face = nullptr;
  if (FT_New_Memory_Face(library, file.data(), static_cast<FT_Long>(file.size()), 0, &face) != 0) {
    throw Error("the font is not a TrueType or OpenType file");
  }
  handles_->face.reset(face);

  const Owner<hb_blob_t, hb_blob_destroy> blob(hb_blob_create(reinterpret_cast<const char*>(file.data()),
                                                              static_cast<unsigned>(file.size()),
                                                              HB_MEMORY_MODE_READONLY, nullptr, nullptr));
  const Owner<hb_face_t, hb_face_destroy> tables(hb_face_create(blob.get(), 0));
  handles_->shaper.reset(hb_font_create(tables.get()));
  handles_->unit = 1.0 / hb_face_get_upem(tables.get());
}

Font::~Font() = default;

ShapedLine Font::shape(std::string_view line) const {
  const Owner<hb_buffer_t, hb_buffer_destroy> buffer(hb_buffer_create());
  hb_buffer_add_utf8(buffer.get(), line.data(), static_cast<int>(line.size()), 0, -1);
  // Left unset, the language would come from the machine's locale.
  hb_buffer_set_language(buffer.get(), hb_language_from_string("und", -1));
  hb_buffer_guess_segment_properties(buffer.get());
  if (hb_codepoint_t box = 0; hb_font_get_nominal_glyph(handles_->shaper.get(), U'\u25a1', &box) != 0) {
    hb_buffer_set_not_found_glyph(buffer.get(), box);
  }
  // Contextual alternates would turn "->" into an arrow and the x of "2x2" into a multiplication sign.
  const hb_feature_t as_typed{HB_TAG('c', 'a', 'l', 't'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
  hb_shape(handles_->shaper.get(), buffer.get(), &as_typed, 1);

  unsigned count = 0;
  const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
  const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
  const double unit = handles_->unit;
  ShapedLine shaped;
  shaped.glyphs.reserve(count);
  for (unsigned i = 0; i < count; ++i) {
    shaped.glyphs.push_back(
        {glyphs[i].codepoint, {shaped.width + places[i].x_offset * unit, -places[i].y_offset * unit}});
    shaped.width += places[i].x_advance * unit;
  }
  return shaped;
}

std::uint32_t Font::glyph_of(char32_t character) const {
  return FT_Get_Char_Index(handles_->face.get(), character);
}

double Font::advance(std::uint32_t glyph) const {
  return hb_font_get_glyph_h_advance(handles_->shaper.get(), glyph) * handles_->unit;
}

GlyphBitmap Font::rasterize(std::uint32_t glyph, double pixels, double shift, bool hinted) {
  const FT_Int32 hinting = hinted ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
  FT_Face face = handles_->face.get();
  FT_Vector offset{to_fixed(shift), 0};
  FT_Set_Transform(face, nullptr, &offset);
  if (FT_Set_Char_Size(face, 0, to_fixed(pixels), 72, 72) != 0 ||
      FT_Load_Glyph(face, glyph, FT_LOAD_RENDER | hinting | FT_LOAD_NO_BITMAP) != 0) {
    return {};
  }
  const FT_Bitmap& drawn = face->glyph->bitmap;
  GlyphBitmap bitmap{.size = {static_cast<int>(drawn.width), static_cast<int>(drawn.rows)},
                     .corner = {static_cast<double>(face->glyph->bitmap_left),
                                -static_cast<double>(face->glyph->bitmap_top)}};
  bitmap.coverage.reserve(std::size_t{drawn.width} * drawn.rows);
  for (std::ptrdiff_t row = 0; row < bitmap.size.height; ++row) {
    const unsigned char* start = drawn.buffer + row * drawn.pitch;
    bitmap.coverage.insert(bitmap.coverage.end(), start, start + drawn.width);
  }
  return bitmap;
}

double Font::cap_height() const {
  hb_position_t height = 0;
  hb_ot_metrics_get_position_with_fallback(handles_->shaper.get(), HB_OT_METRICS_TAG_CAP_HEIGHT, &height);
  return height * handles_->unit;
}

}  // namespace toco
