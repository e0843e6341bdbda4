#include "runtime/draw/font.h"

#include "runtime/draw/freetype.h"
#include FT_ADVANCES_H
#include FT_GLYPH_H
#include FT_STROKER_H
#include FT_TRUETYPE_TABLES_H

#include <algorithm>

namespace toco {
namespace {

using freetype::Owner;
using freetype::to_fixed;

/// In font sizes. A damaged font could otherwise ask for gigabytes.
constexpr double largest_glyph = 8;

GlyphBitmap copy_of(const FT_BitmapGlyphRec& glyph) {
  const FT_Bitmap& drawn = glyph.bitmap;
  GlyphBitmap bitmap{.size = {static_cast<int>(drawn.width), static_cast<int>(drawn.rows)},
                     .corner = {static_cast<double>(glyph.left), -static_cast<double>(glyph.top)}};
  bitmap.coverage.reserve(std::size_t{drawn.width} * drawn.rows);
  for (std::ptrdiff_t row = 0; row < bitmap.size.height; ++row) {
    const unsigned char* start = drawn.buffer + row * drawn.pitch;
    bitmap.coverage.insert(bitmap.coverage.end(), start, start + drawn.width);
  }
  return bitmap;
}

}  // namespace

struct Font::Handles {
  freetype::Library library = freetype::start();
  Owner<FT_FaceRec_, FT_Done_Face> face;
  Owner<FT_StrokerRec_, FT_Stroker_Done> stroker;
  double unit = 0;  ///< One of the font's own units, at a font size of 1.
};

Font::Font(std::span<const unsigned char> file) : handles_(std::make_unique<Handles>()) {
  FT_Library library = handles_->library.get();
  FT_Face face = nullptr;
  if (FT_New_Memory_Face(library, file.data(), static_cast<FT_Long>(file.size()), 0, &face) != 0)
    throw Error("its outlines are damaged");
  handles_->face.reset(face);
  handles_->unit = 1.0 / std::max<int>(face->units_per_EM, 1);
  FT_Stroker stroker = nullptr;
  if (FT_Stroker_New(library, &stroker) != 0) throw Error("FreeType could not start");
  handles_->stroker.reset(stroker);
}

Font::~Font() = default;

std::uint32_t Font::glyph_of(char32_t character) const {
  return FT_Get_Char_Index(handles_->face.get(), character);
}

double Font::advance(std::uint32_t glyph) const {
  FT_Fixed units = 0;
  FT_Get_Advance(handles_->face.get(), glyph, FT_LOAD_NO_SCALE, &units);
  return static_cast<double>(units) * handles_->unit;
}

GlyphBitmap Font::rasterize(std::uint32_t glyph, double pixels, double shift, bool hinted, double spread) {
  const FT_Int32 hinting = hinted ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
  FT_Face face = handles_->face.get();
  FT_Vector offset{to_fixed(shift), 0};
  FT_Set_Transform(face, nullptr, &offset);
  FT_Glyph image = nullptr;
  if (FT_Set_Char_Size(face, 0, to_fixed(pixels), 72, 72) != 0 ||
      FT_Load_Glyph(face, glyph, hinting | FT_LOAD_NO_BITMAP) != 0 ||
      FT_Get_Glyph(face->glyph, &image) != 0) {
    return {};
  }
  // These calls replace the image, unless they fail.
  if (spread > 0) {
    FT_Stroker_Set(handles_->stroker.get(), to_fixed(spread), FT_STROKER_LINECAP_ROUND,
                   FT_STROKER_LINEJOIN_ROUND, 0);
    FT_Glyph_StrokeBorder(&image, handles_->stroker.get(), 0, 1);
  }
  FT_BBox box{};
  FT_Glyph_Get_CBox(image, FT_GLYPH_BBOX_SUBPIXELS, &box);
  if (std::max(box.xMax - box.xMin, box.yMax - box.yMin) <= to_fixed(largest_glyph * pixels))
    FT_Glyph_To_Bitmap(&image, FT_RENDER_MODE_NORMAL, nullptr, 1);
  const Owner<FT_GlyphRec_, FT_Done_Glyph> owned(image);
  return image->format == FT_GLYPH_FORMAT_BITMAP ? copy_of(*reinterpret_cast<FT_BitmapGlyph>(image))
                                                 : GlyphBitmap();
}

double Font::cap_height() const {
  const auto* table = static_cast<const TT_OS2*>(FT_Get_Sfnt_Table(handles_->face.get(), FT_SFNT_OS2));
  return table != nullptr && table->sCapHeight > 0 ? table->sCapHeight * handles_->unit : 0.7;
}

}  // namespace toco
