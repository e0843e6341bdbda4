#include "graph-editor/ui/font_atlas.h"

#include <imgui_internal.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "vm/built_in_file.h"

TOCO_BUILT_IN_FILE(unsigned char, toco_code_font, TOCO_CODE_FONT);

namespace toco::editor {
namespace {

constexpr int side = 2048;
constexpr int imgui_rows = 96;  ///< For its white pixel and lines.
constexpr ImWchar missing = 0xfffd;
/// Up to this em, a glyph has two columns to a pixel, so that it stays sharp between pixels.
constexpr float largest_oversampled = 20;

/// Latin, Greek and Cyrillic; more Latin; punctuation, currency, arrows and mathematics; shapes and marks.
constexpr std::pair<ImWchar, ImWchar> ranges[] = {{0x20, 0x7e},     {0xa0, 0x24f},    {0x370, 0x52f},
                                                  {0x1e00, 0x1eff}, {0x2010, 0x23ff}, {0x25a0, 0x27ff}};

std::size_t slot(Face face) { return static_cast<std::size_t>(face); }

/// Interleaves the columns of a glyph and of the same glyph half a pixel to the right.
GlyphBitmap oversample(const GlyphBitmap& plain, const GlyphBitmap& shifted) {
  const double left = std::min(plain.corner.x, shifted.corner.x);
  const double right = std::max(plain.corner.x + plain.size.width, shifted.corner.x + shifted.size.width);
  GlyphBitmap both{.size = {2 * static_cast<int>(right - left), plain.size.height},
                   .corner = {left - 0.25, plain.corner.y}};
  both.coverage.resize(static_cast<std::size_t>(both.size.width) * both.size.height);
  for (const GlyphBitmap* part : {&shifted, &plain}) {
    const int first = 2 * static_cast<int>(part->corner.x - left) + (part == &plain ? 1 : 0);
    for (int y = 0; y < std::min(part->size.height, both.size.height); ++y) {
      for (int x = 0; x < part->size.width; ++x) {
        both.coverage[y * both.size.width + first + 2 * x] = part->coverage[y * part->size.width + x];
      }
    }
  }
  return both;
}

}  // namespace

FontAtlas& FontAtlas::shared() {
  static auto* atlas =
      new FontAtlas;  // Never freed, since ImGui counts what is freed in its current context.
  return *atlas;
}

FontAtlas::FontAtlas()
    : regular_(built_in_font(false)),
      bold_(built_in_font(true)),
      code_({&toco_code_font[0], &toco_code_font_end[0]}) {
  list_characters(Face::Regular, regular_);
  list_characters(Face::Bold, bold_);
  list_characters(Face::Code, code_);
}

void FontAtlas::list_characters(Face face, Font& file) {
  auto& characters = characters_[slot(face)];
  for (const auto& [first, last] : ranges) {
    for (ImWchar character = first; character <= last; ++character) {
      for (Font* source : {&file, &regular_, &code_}) {
        const std::uint32_t glyph = source->glyph_of(character);
        if (glyph == 0) continue;
        characters[character] = {source, glyph, static_cast<float>(source->advance(glyph))};
        break;
      }
    }
  }
  characters[missing] = characters[characters.contains(0x25a1) ? 0x25a1 : '?'];
  for (ImWchar character = ' '; character <= '~'; ++character) {
    ascii_advances_[slot(face)][character] = characters[character].advance;
  }
  ascii_advances_[slot(face)]['\t'] = IM_TABSIZE * characters[' '].advance;
}

void FontAtlas::install() {
  ImFontAtlas* atlas = ImGui::GetIO().Fonts;
  if (atlas == atlas_ && atlas->IsBuilt()) return;
  atlas_ = atlas;
  atlas->Clear();
  atlas->Flags |= ImFontAtlasFlags_NoMouseCursors;
  atlas->TexDesiredWidth = side;
  atlas->AddFontDefault();
  const int room = atlas->AddCustomRectRegular(side - 2, side - imgui_rows);
  atlas->Build();
  room_ = *atlas->GetCustomRectByIndex(room);
  start_afresh();
}

void FontAtlas::start_afresh() {
  std::memset(atlas_->TexPixelsAlpha8 + std::ptrdiff_t{room_.Y} * side, 0, std::size_t{room_.Height} * side);
  x_ = room_.X + 1;
  y_ = room_.Y + 1;
  shelf_height_ = 0;
  full_ = false;
  changed_ = {0, atlas_->TexHeight};
  for (std::size_t index = 0; index < fonts_.size(); ++index) prepare(index);
}

// A glyph that is not drawn yet has a negative U, which holds its character, and its font's index as V.
void FontAtlas::prepare(std::size_t index) {
  Sized& sized = *fonts_[index];
  sized.font.ContainerAtlas = atlas_;
  sized.font.Glyphs.clear();
  const auto v = static_cast<float>(index);
  for (const auto& [character, source] : characters_[slot(sized.face)]) {
    const float u = -static_cast<float>(character);
    sized.font.Glyphs.push_back({0, 1, character, source.advance * sized.em, 0, 0, 1, 1, u, v, u, v});
  }
  sized.font.BuildLookupTable();
}

ImFont* FontAtlas::font(Face face, float em, int height) {
  ImFont*& known = by_size_[{face, em, height}];
  if (known != nullptr) return known;
  Sized& sized = *fonts_.emplace_back(std::make_unique<Sized>());
  sized.face = face;
  sized.em = em;
  sized.font.FontSize = static_cast<float>(height);
  sized.font.Ascent = std::round((sized.font.FontSize + em * static_cast<float>(regular_.cap_height())) / 2);
  sized.font.Descent = sized.font.Ascent - sized.font.FontSize;
  prepare(fonts_.size() - 1);
  return known = &sized.font;
}

bool FontAtlas::find_room(PixelSize size) {
  if (x_ + size.width + 1 > room_.X + room_.Width) {
    x_ = room_.X + 1;
    y_ += std::exchange(shelf_height_, 0) + 1;
  }
  full_ = full_ || y_ + size.height + 1 > room_.Y + room_.Height;
  shelf_height_ = std::max(shelf_height_, size.height);
  return !full_;
}

void FontAtlas::draw(Sized& sized, ImWchar character) {
  ImFontGlyph& glyph = sized.font.Glyphs[sized.font.IndexLookup[character]];
  if (glyph.U0 >= 0) return;
  const Character& source = characters_[slot(sized.face)].at(character);
  const bool small = sized.em <= largest_oversampled;
  const bool hinted = sized.em >= 9;
  GlyphBitmap bitmap = source.file->rasterize(source.glyph, sized.em, 0, hinted);
  if (small) bitmap = oversample(bitmap, source.file->rasterize(source.glyph, sized.em, 0.5, hinted));
  const auto [width, height] = bitmap.size;
  if (!find_room({width + 1, height})) return;
  for (std::ptrdiff_t row = 0; row < height; ++row) {
    std::copy_n(bitmap.coverage.begin() + row * width, width,
                atlas_->TexPixelsAlpha8 + (y_ + row) * side + x_ + 1);
  }
  // The blank column on each side keeps the glyph's edges when it lies between pixels.
  const float column = small ? 0.5F : 1.0F;
  const ImVec2 texel = atlas_->TexUvScale;
  glyph.Visible = bitmap.size.empty() ? 0 : 1;
  glyph.X0 = static_cast<float>(bitmap.corner.x) - column / 2;
  glyph.X1 = glyph.X0 + static_cast<float>(width + 1) * column;
  glyph.Y0 = sized.font.Ascent + static_cast<float>(bitmap.corner.y);
  glyph.Y1 = glyph.Y0 + static_cast<float>(height);
  glyph.U0 = (static_cast<float>(x_) + 0.5F) * texel.x;
  glyph.U1 = (static_cast<float>(x_ + width) + 1.5F) * texel.x;
  glyph.V0 = static_cast<float>(y_) * texel.y;
  glyph.V1 = static_cast<float>(y_ + height) * texel.y;
  x_ += width + 2;
  changed_ = {changed_.first < changed_.second ? std::min(changed_.first, y_) : y_,
              std::max(changed_.second, y_ + height)};
}

bool FontAtlas::supply(const ImDrawData& frame) {
  bool lacking = false;
  for (int list = 0; list < frame.CmdListsCount; ++list) {
    for (const ImDrawVert& vertex : frame.CmdLists[list]->VtxBuffer) {
      if (vertex.uv.x > -1) continue;
      draw(*fonts_.at(static_cast<std::size_t>(vertex.uv.y)), static_cast<ImWchar>(-vertex.uv.x));
      lacking = true;
    }
  }
  if (full_) start_afresh();
  return lacking;
}

std::pair<int, int> FontAtlas::take_changed_rows() { return std::exchange(changed_, {}); }

float FontAtlas::width(std::string_view line, Face face) const {
  const auto& characters = characters_[slot(face)];
  float sum = 0;
  for (const char *at = line.data(), *end = at + line.size(); at < end;) {
    unsigned character = static_cast<unsigned char>(*at);
    if (character < 0x80) {
      sum += ascii_advances_[slot(face)][character];
      ++at;
      continue;
    }
    at += std::max(1, ImTextCharFromUtf8(&character, at, end));
    const auto found = characters.find(static_cast<ImWchar>(character));
    sum += (found == characters.end() ? characters.at(missing) : found->second).advance;
  }
  return sum;
}

}  // namespace toco::editor
