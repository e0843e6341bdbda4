#include "runtime/draw/sprites.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace toco {
namespace {

/// The side of a placeholder for an image of unknown size.
constexpr int unknown_side = 32;

std::uint32_t span_of(std::int32_t first, std::int32_t size) {
  const auto limited = [](std::int32_t edge) {
    return static_cast<std::uint32_t>(std::clamp(edge, 0, 0xffff));
  };
  return limited(first) | limited(first + size) << 16U;
}

/// Where a patch is cut along one axis, in its own units. A patch too small for its borders shrinks them.
std::array<double, 4> cuts_of(double at, double size, double border) {
  const double edge = std::copysign(std::min(border, std::abs(size) / 2), size);
  return {at, at + edge, at + size - edge, at + size};
}

/// Slices that met inside a pixel would leave a seam.
void snap(std::array<double, 4>& cuts, double scale, double origin) {
  for (double& cut : cuts) cut = (std::round(cut * scale + origin) - origin) / scale;
}

}  // namespace

void sample(Quad& quad, const Picture::Sheet::Region& region, bool smooth) {
  quad.texels = {span_of(region.x, region.width), span_of(region.y, region.height)};
  quad.fill = smooth ? Quad::Fill::Smooth : Quad::Fill::Sharp;
}

Frames::Frames(const Picture::Sheet& sheet, const TextureSource& source, std::size_t texture)
    : sheet_(&sheet), texture_(texture), texture_size_(source.size), stands_in_(source.stands_in()) {
  const auto side = [&](int cell, int whole) {
    return cell > 0 ? cell : stands_in_ ? unknown_side : std::max(whole - 2 * sheet.margin, 1);
  };
  const auto fitting = [&](int cell, int whole) {
    return std::max((whole - sheet.margin + sheet.spacing) / (cell + sheet.spacing), 0);
  };
  cell_ = {side(sheet.cell.width, source.size.width), side(sheet.cell.height, source.size.height)};
  if (!sheet.regions.empty()) {
    count_ = static_cast<std::int32_t>(sheet.regions.size());
  } else if (stands_in_) {
    columns_ = 1;
    count_ = std::numeric_limits<std::int32_t>::max();
  } else {
    columns_ = fitting(cell_.width, source.size.width);
    count_ = columns_ * fitting(cell_.height, source.size.height);
  }
}

std::optional<Frames::Region> Frames::operator[](std::int32_t frame) const {
  if (frame < 0 || frame >= count_) return std::nullopt;
  if (columns_ == 0) return sheet_->regions[frame];
  if (stands_in_) frame = 0;
  return Region{sheet_->margin + frame % columns_ * (cell_.width + sheet_->spacing),
                sheet_->margin + frame / columns_ * (cell_.height + sheet_->spacing), cell_.width,
                cell_.height};
}

Frames::Extent Frames::extent_of(const Picture::Command& command, const Region& region) const {
  const Vec2 natural = to_vec2({region.width, region.height});
  Vec2 size = command.size;
  if (command.shape == Picture::Shape::Sprite) {
    size = times(size, natural);
  } else if (size.x == 0 && size.y == 0) {
    size = natural;
  } else if (size.x == 0) {
    size.x = std::abs(size.y) * natural.x / natural.y;
  } else if (size.y == 0) {
    size.y = std::abs(size.x) * natural.y / natural.x;
  }
  return {times(size, sheet_->anchor) * -1, size};
}

Vec2 Frames::tile_size(const Picture::Command& command) const {
  if (command.size != Vec2()) return command.size;
  return to_vec2(sheet_->regions.empty() ? cell_
                                         : PixelSize{sheet_->regions[0].width, sheet_->regions[0].height});
}

void Frames::add_part(const Placement& placement, Extent extent, Region region, Rgba color,
                      Easel& easel) const {
  if (stands_in_) region = {0, 0, texture_size_.width, texture_size_.height};
  std::optional<Quad> quad = placement.mapped(extent.at, extent.size, color, to_vec2({region.x, region.y}),
                                              to_vec2({region.width, region.height}));
  if (!quad) return;
  sample(*quad, region, sheet_->smooth && !stands_in_);
  easel.add(*quad, texture_);
}

void Frames::add_slices(const Placement& placement, Extent extent, Region region,
                        const Picture::Command& patch, Easel& easel) const {
  const int most_border = (std::min(region.width, region.height) - 1) / 2;
  const int border = static_cast<int>(std::min<double>(patch.radius, most_border));
  const double scale = patch.stroke > 0 ? patch.stroke : 1;
  std::array xs = cuts_of(extent.at.x, extent.size.x, border * scale);
  std::array ys = cuts_of(extent.at.y, extent.size.y, border * scale);
  if (const Affine& map = placement.to_pixels(); map.upright() && map.usable()) {
    snap(xs, map.x.x, map.origin.x);
    snap(ys, map.y.y, map.origin.y);
  }
  const std::array us{0, border, region.width - border, region.width};
  const std::array vs{0, border, region.height - border, region.height};
  for (std::size_t y = 0; y < 3; ++y) {
    for (std::size_t x = 0; x < 3; ++x) {
      add_part(placement, {{xs[x], ys[y]}, {xs[x + 1] - xs[x], ys[y + 1] - ys[y]}},
               {region.x + us[x], region.y + vs[y], us[x + 1] - us[x], vs[y + 1] - vs[y]}, patch.color,
               easel);
    }
  }
}

void Frames::add_sprite(const Picture::Command& command, const Placement& placement, Easel& easel) const {
  const std::optional<Region> region = (*this)[command.frame];
  if (!region || region->width <= 0 || region->height <= 0) return;
  const Extent extent = extent_of(command, *region);
  const auto add = [&](const Placement& place, Vec2 at) {
    if (command.radius >= 1 && !stands_in_)
      return add_slices(place, {at + extent.at, extent.size}, *region, command, easel);
    add_part(place, {at + extent.at, extent.size}, *region, command.color, easel);
  };
  if (command.angle == 0) return add(placement, command.at);
  add(Placement(placement.to_pixels() * Affine::of(command.at, {1, 1}, command.angle), easel.clip()), {});
}

SheetHeader Frames::header(Rgba tint, Easel& easel) const {
  return {.anchor = floats(sheet_->anchor),
          .cell = {cell_.width, cell_.height},
          .margin = sheet_->margin,
          .gap = sheet_->spacing,
          .columns = columns_,
          .first_region = easel.add_items(std::span(sheet_->regions)),
          .frames = count_,
          .stands_in = stands_in_ ? 1U : 0U,
          .tint = tint,
          .fill = sheet_->smooth && !stands_in_ ? Quad::Fill::Smooth : Quad::Fill::Sharp};
}

void Frames::add_stamps(const Picture::Command& command, const Picture::Batch& batch,
                        const Placement& placement, Easel& easel) const {
  SheetHeader uniforms = header(command.color, easel);
  uniforms.to_pixels = matrix_of(placement.to_pixels());
  uniforms.spacing = static_cast<std::uint32_t>(batch.block.spacing);
  easel.add(Draw{.kind = Draw::Kind::Stamps,
                 .texture = texture_,
                 .count = batch.block.length,
                 .uniforms = easel.add_header(uniforms),
                 .arrays = {batch.block}});
}

void Frames::add_tiles(const Picture::Command& command, const Picture::Batch& batch,
                       const Placement& placement, Easel& easel) const {
  const Vec2 cells = to_vec2(batch.cells);
  std::optional<Quad> quad =
      placement.mapped(command.at, times(cells, tile_size(command)), command.color, {}, cells);
  if (!quad) return;
  quad->texels = {static_cast<std::uint32_t>(batch.cells.width),
                  static_cast<std::uint32_t>(batch.cells.height)};
  easel.add(Draw{.kind = Draw::Kind::Tiles,
                 .texture = texture_,
                 .uniforms = easel.add_header(header(command.color, easel)),
                 .arrays = {batch.block}},
            quad);
}

}  // namespace toco
