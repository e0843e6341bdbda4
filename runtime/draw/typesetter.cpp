#include "runtime/draw/typesetter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "vm/error.h"

namespace toco {
namespace {

constexpr std::size_t cache_budget = std::size_t{32} << 20;
constexpr std::size_t cache_entry_bytes = 128;
/// An asset's font is let go after this many lists that do not use it.
constexpr std::uint64_t kept_lists = 120;

/// Larger glyphs are drawn at this size and magnified, which bounds their memory.
constexpr double max_drawn_size = 1024;
/// Keeps a magnified glyph's corners where f32 can still tell pixels apart.
constexpr double max_font_size = 1e6;
/// Sizes and horizontal positions are rounded to these parts of a pixel.
constexpr double steps_per_pixel = 4;
/// No glyph reaches further from its place on the baseline than this many font sizes.
constexpr double max_reach = 3;
/// How much thicker an asset's letters are for `bold`, and for the widest outline, in font sizes.
constexpr double bold_spread = 0.02;
constexpr double max_spread = 0.5;

constexpr Rgba loading_tint = 0xffffff50;
constexpr Rgba faulty_color = 0xff00ffff;

double rounded(double pixels) { return std::round(pixels * steps_per_pixel) / steps_per_pixel; }

}  // namespace

void Typesetter::start_list() {
  ++list_;
  std::erase_if(faces_, [&](const auto& entry) { return entry.second.list + kept_lists < list_; });
  if (cached_bytes_ <= cache_budget) return;
  for (Face& face : built_in_) face.glyphs.clear();
  for (auto& [asset, face] : faces_) face.glyphs.clear();
  cached_bytes_ = 0;
}

Typesetter::Face& Typesetter::built_in(bool bold) {
  Face& face = built_in_.at(bold ? 1 : 0);
  if (face.type == nullptr)
    face.type = std::make_unique<Typeface>(built_in_font(bold), assets::built_in_measures(bold));
  return face;
}

Typesetter::Face& Typesetter::face_of(const std::shared_ptr<const LoadedAsset>& asset) {
  Face& face = faces_[asset.get()];
  face.list = list_;
  if (face.asset != nullptr) return face;
  face.asset = asset;
  try {
    const assets::FontForm form(asset->bytes);
    face.type = std::make_unique<Typeface>(form.outlines(), form.measures());
  } catch (const Error& error) {
    Streamer::shared().complain(fmt::format("the asset '{}' cannot be used: {}", asset->path, error.what()));
  }
  return face;
}

void Typesetter::add(const Picture::Text& text, const Picture::Command& command, Rgba tint,
                     const Placement& placement, Supplies& supplies, Easel& easel) {
  const Affine& to_pixels = placement.to_pixels();
  const double size = command.size.y;
  const double pixels = size * to_pixels.stretch();
  if (!to_pixels.usable() || pixels < 1 || pixels > max_font_size) return;

  Coat letters{size, 0, command.color};
  Face* face = nullptr;
  if (text.font != nullptr) {
    const Supplies::Found found = supplies.find(text.font, assets::Kind::Font);
    if (found.loaded != nullptr && face_of(found.loaded).type != nullptr) {
      face = &face_of(found.loaded);
      letters.spread = text.bold ? bold_spread : 0;
    } else {
      letters.color =
          found.loaded != nullptr || found.faulty ? faulty_color : tinted(command.color, loading_tint);
    }
  }
  if (face == nullptr) face = &built_in(text.bold);
  const Coat border{
      size, letters.spread + std::min(text.outline / size, max_spread),
      text.outline > 0 ? tinted(text.outline_color, (tint & 0xffffff00) | (letters.color & 0xffU)) : 0};

  const Box near = to_pixels.inverse()(easel.clip()).grown(max_reach * size);
  const std::vector<TextLine> lines = lines_of(text, command.at, size, face->type->measures());
  for (const Coat& coat : {border, letters}) {
    for (const TextLine& line : lines) {
      const Vec2 start{line.box.low.x, line.box.high.y};
      if ((coat.color & 0xffU) == 0 || start.y < near.low.y || start.y > near.high.y) continue;
      for (const PlacedGlyph& glyph : face->type->place(line.content, text.anchor.x)) {
        const Vec2 at = start + glyph.at * size;
        if (near.contains(at)) add_glyph(*face, glyph.id, at, coat, placement, easel);
      }
    }
  }
}

/// Its bitmap is then among the list's words.
const Typesetter::CachedGlyph& Typesetter::glyph_of(Face& face, std::uint32_t id, double pixels, double shift,
                                                    double spread, Easel& easel) {
  const auto steps = [](double length) { return static_cast<std::uint64_t>(length * steps_per_pixel); };
  const auto [entry, is_new] = face.glyphs.try_emplace(std::uint64_t{id} << 40U | steps(spread) << 24U |
                                                       steps(pixels) << 8U | steps(shift));
  CachedGlyph& glyph = entry->second;
  if (is_new) {
    glyph.bitmap = face.type->font().rasterize(id, pixels, shift, false, spread);
    cached_bytes_ += cache_entry_bytes + glyph.bitmap.coverage.size();
  }
  if (glyph.list != list_) glyph.first_word = easel.add_items<std::uint8_t>(glyph.bitmap.coverage);
  glyph.list = list_;
  return glyph;
}

void Typesetter::add_glyph(Face& face, std::uint32_t id, Vec2 at, const Coat& coat,
                           const Placement& placement, Easel& easel) {
  const Affine& to_pixels = placement.to_pixels();
  const bool plain = to_pixels.upright() && to_pixels.x.x == to_pixels.y.y && to_pixels.x.x > 0;
  const double pixels = coat.size * to_pixels.stretch();
  // A turned glyph lies between pixels, so it is drawn finer to stay sharp.
  const double drawn = rounded(std::min(plain ? pixels : 1.5 * pixels, max_drawn_size));
  const Vec2 pen{rounded(to_pixels(at).x), std::round(to_pixels(at).y)};
  const bool on_pixels = plain && pixels <= max_drawn_size;
  const double shift = on_pixels ? pen.x - std::floor(pen.x) : 0;

  const CachedGlyph& glyph = glyph_of(face, id, drawn, shift, rounded(coat.spread * drawn), easel);
  const GlyphBitmap& bitmap = glyph.bitmap;
  if (bitmap.coverage.empty()) return;
  const Vec2 texels = to_vec2(bitmap.size);
  std::optional<Quad> quad;
  if (on_pixels) {
    const auto half = floats(texels * 0.5);
    quad = {.center = floats(Vec2{pen.x - shift, pen.y} + bitmap.corner + texels * 0.5),
            .half_size = half,
            .mapping = {half[0], half[1], 1, 1},
            .color = coat.color};
  } else {
    // The clear texel around it holds its soft edge.
    const double unit = coat.size / drawn;
    const Vec2 padded = texels + Vec2{2, 2};
    quad = placement.mapped(at + (bitmap.corner - Vec2{1, 1}) * unit, padded * unit, coat.color, {-1, -1},
                            padded);
    if (!quad) return;
  }
  quad->texels = {static_cast<std::uint32_t>(bitmap.size.width),
                  static_cast<std::uint32_t>(bitmap.size.height)};
  quad->first_word = glyph.first_word;
  quad->fill = Quad::Fill::Glyph;
  easel.add(*quad);
}

}  // namespace toco
