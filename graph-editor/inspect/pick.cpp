#include "graph-editor/inspect/pick.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <ranges>

#include "runtime/draw/painter.h"
#include "vm/assets/image.h"

namespace toco::editor::inspect {
namespace {

using Command = Picture::Command;
using Shape = Picture::Shape;

/// What lies within this much of its font size around a line of text counts as part of it.
constexpr double letter_gap = 0.2;

std::array<std::int32_t, 2> whole(Vec2 v) {
  return {static_cast<std::int32_t>(std::min(v.x, 1e9)), static_cast<std::int32_t>(std::min(v.y, 1e9))};
}

/// Negative inside.
double distance_to_box(Vec2 at, Vec2 center, Vec2 half, double radius) {
  const Vec2 out = Vec2{std::abs(at.x - center.x) + radius, std::abs(at.y - center.y) + radius} - half;
  return std::hypot(std::max(out.x, 0.0), std::max(out.y, 0.0)) + std::min(std::max(out.x, out.y), 0.0) -
         radius;
}

bool rect_covers(const Command& rect, Vec2 at, double reach) {
  const Vec2 half{std::abs(rect.size.x) / 2, std::abs(rect.size.y) / 2};
  if (half.x == 0 || half.y == 0) return false;
  const double radius = std::clamp(rect.radius, 0.0, std::min(half.x, half.y));
  const double distance = distance_to_box(at, rect.at + rect.size * 0.5, half, radius);
  return distance <= reach && (rect.stroke <= 0 || distance >= -rect.stroke - reach);
}

bool line_covers(const Command& line, Vec2 at, double reach) {
  const Vec2 from = at - line.at;
  const double square = line.size.x * line.size.x + line.size.y * line.size.y;
  const double along = square > 0 ? (from.x * line.size.x + from.y * line.size.y) / square : 0;
  const Vec2 off = from - line.size * std::clamp(along, 0.0, 1.0);
  return line.stroke > 0 && std::hypot(off.x, off.y) <= line.stroke / 2 + reach;
}

bool image_covers(const Picture& picture, const Command& command, Vec2 at) {
  if (!rect_covers(command, at, 0)) return false;
  const Picture::Image& image = picture.images[command.index];
  if (image.lease) return true;
  const auto cell = [](double part, int cells) {
    return static_cast<std::size_t>(std::clamp(part * cells, 0.0, cells - 1.0));
  };
  const std::size_t x = cell((at.x - command.at.x) / command.size.x, image.size.width);
  const std::size_t y = cell((at.y - command.at.y) / command.size.y, image.size.height);
  return (picture.pixels[image.first + y * static_cast<std::size_t>(image.size.width) + x] & 0xffU) != 0;
}

/// Whether polygons cover a place, or come within `reach` of it.
bool area_covers(const Contours& area, bool even_odd, Vec2 at, double reach) {
  int winding = 0;
  for (const Contour& polygon : area) {
    for (std::size_t k = 0; k < polygon.points.size(); ++k) {
      const Vec2 from = polygon.points[k];
      const Vec2 to = polygon.points[(k + 1) % polygon.points.size()];
      if (line_covers({.at = from, .size = to - from, .stroke = 2 * reach}, at, 0)) return true;
      if ((from.y <= at.y) != (to.y <= at.y) && (cross(to - from, at - from) > 0) == (to.y > from.y))
        winding += to.y > from.y ? 1 : -1;
    }
  }
  return even_odd ? winding % 2 != 0 : winding != 0;
}

/// The columns of one item of a block that is on no device.
struct Row {
  const Picture& picture;
  const Block& block;
  std::size_t item;

  [[nodiscard]] std::uint32_t word(std::size_t column) const {
    return picture.pixels[block.first + column * block.spacing + item];
  }
  [[nodiscard]] double number(std::size_t column) const { return std::bit_cast<float>(word(column)); }
  [[nodiscard]] Vec2 vector(std::size_t column) const { return {number(column), number(column + 1)}; }
};

/// Each function that finds a box works in the command's own units, and gives nothing for a miss.
class Picker {
 public:
  Picker(const Picture& picture, Vec2 at, double reach) : picture_(picture), at_(at), reach_(reach) {
    find_order(picture, order_);
  }

  void pick(std::size_t surface, std::vector<Picked>& found, int depth = 0) {
    for (const Command* command : order_[surface] | std::views::reverse) {
      const Picture::Group& group = picture_.groups[command->group];
      if (!group.clip.contains(at_) || (group.tint & 0xffU) == 0 || group.blend == Blend::Mask) continue;
      const Vec2 at = group.transform.inverse()(at_);
      if (command->shape == Shape::Surface) {
        if (depth < deepest && (command->size == Vec2() || rect_covers(*command, at, 0)))
          pick(command->index + 1, found, depth + 1);
      } else if (const std::optional<Box> own = box_of(*command, at, reach_ / group.transform.stretch())) {
        const Box box = group.transform(*own);
        found.push_back({command->item, box.low, box.high});
        if (command->shape == Shape::Shader) found.back().pixel = {whole(at - own->low), whole(own->size())};
      }
    }
  }

 private:
  static constexpr int deepest = 64;

  std::optional<Box> box_of(const Command& command, Vec2 at, double reach) {
    const Box box = Box::of(command.at, command.size);
    const auto box_if = [](bool covers, const Box& around) {
      return covers ? std::optional(around) : std::nullopt;
    };
    switch (command.shape) {
      case Shape::Rect: return box_if(rect_covers(command, at, reach), box);
      case Shape::Line: return box_if(line_covers(command, at, reach), box.grown(command.stroke / 2));
      case Shape::Image: return box_if(image_covers(picture_, command, at), box);
      case Shape::Shader:
      case Shape::Scene: return box_if(rect_covers(command, at, 0), box);
      case Shape::Text: return text(command, at, reach);
      case Shape::Points: return point(picture_.points[command.index].block, at, reach);
      case Shape::Figure: return figure(command, at, reach);
      case Shape::Sprite:
      case Shape::Patch: return sprite(command, command.index, at);
      case Shape::Stamps: return stamp(picture_.batches[command.index], at);
      case Shape::Tiles: return tile(command, at);
      case Shape::Surface: break;
    }
    return std::nullopt;
  }

  std::optional<Box> text(const Command& command, Vec2 at, double reach) {
    const Picture::Text& text = picture_.texts[command.index];
    const auto font = text.font != nullptr ? supplies_.find(text.font, assets::Kind::Font).loaded : nullptr;
    const assets::Measures measures =
        font != nullptr ? assets::FontForm(font->bytes).measures() : assets::built_in_measures(text.bold);
    Box all = Box::nothing();
    bool covers = false;
    for (const TextLine& line : lines_of(text, command.at, command.size.y, measures)) {
      if (line.box.empty()) continue;
      covers = covers || line.box.grown(std::max(reach, command.size.y * letter_gap)).contains(at);
      all = all.with(line.box.low).with(line.box.high);
    }
    return covers ? std::optional(all) : std::nullopt;
  }

  [[nodiscard]] std::optional<Box> point(const Block& block, Vec2 at, double reach) const {
    for (std::size_t k = block.lease ? 0 : block.length; k-- > 0;) {
      const Row row{picture_, block, k};
      const double radius = row.number(3);
      if ((row.word(2) & 0xffU) != 0 && radius > 0 && length(at - row.vector(0)) <= radius + reach)
        return Box::of(row.vector(0), {}).grown(radius);
    }
    return std::nullopt;
  }

  std::optional<Box> figure(const Command& command, Vec2 at, double reach) {
    const Picture::Figure& figure = picture_.figures[command.index];
    const Contours area =
        rasterizer_.area_of(figure, command.stroke, picture_.groups[command.group].transform.stretch());
    if (!area_covers(area, figure.even_odd && command.stroke <= 0, at, reach)) return std::nullopt;
    return box_around(area);
  }

  TextureSource source_of(const Picture::Sheet& sheet) {
    if (sheet.image != nullptr) return supplies_.image(sheet.image);
    const auto surface = std::ranges::find(picture_.surfaces, sheet.surface, &Picture::Surface::name);
    if (surface == picture_.surfaces.end()) return placeholder(TextureSource::Kind::Faulty);
    return {TextureSource::Kind::Pass, surface->size};
  }

  /// A sprite's clear texels do not count.
  std::optional<Box> sprite(const Command& command, std::size_t sheet, Vec2 at) {
    const TextureSource source = source_of(picture_.sheets[sheet]);
    const Frames frames(picture_.sheets[sheet], source, 0);
    const std::optional<Frames::Region> region = frames[command.frame];
    if (!region) return std::nullopt;
    const auto [corner, size] = frames.extent_of(command, *region);
    const Affine place = Affine::of(command.at, {1, 1}, command.angle) * Affine::of(corner, size);
    const Box unit{{}, {1, 1}};
    if (!place.usable() || !unit.contains(place.inverse()(at))) return std::nullopt;
    if (source.asset != nullptr && command.radius < 1) {
      const Vec2 texel = to_vec2({region->x, region->y}) +
                         times(place.inverse()(at), to_vec2({region->width, region->height}));
      const auto [x, y] = whole(least(texel, to_vec2(source.size) - Vec2{1, 1}));
      const std::size_t pixel = static_cast<std::size_t>(y) * source.size.width + x;
      if (assets::ImageForm(source.asset->bytes).level(0).pixels[4 * pixel + 3] == 0) return std::nullopt;
    }
    return place(unit);
  }

  std::optional<Box> stamp(const Picture::Batch& batch, Vec2 at) {
    for (std::size_t k = batch.block.lease ? 0 : batch.block.length; k-- > 0;) {
      const Row row{picture_, batch.block, k};
      const Command one{.shape = Shape::Sprite,
                        .at = row.vector(1),
                        .size = row.vector(5),
                        .frame = static_cast<std::int32_t>(row.word(4)),
                        .angle = row.number(0)};
      if ((row.word(3) & 0xffU) == 0) continue;
      if (const std::optional<Box> box = sprite(one, batch.sheet, at)) return box;
    }
    return std::nullopt;
  }

  std::optional<Box> tile(const Command& command, Vec2 at) {
    const Picture::Batch& batch = picture_.batches[command.index];
    const Picture::Sheet& sheet = picture_.sheets[batch.sheet];
    const Affine place = Affine::of(command.at, Frames(sheet, source_of(sheet), 0).tile_size(command));
    if (!place.usable()) return std::nullopt;
    const Vec2 cell{std::floor(place.inverse()(at).x), std::floor(place.inverse()(at).y)};
    if (!Box{{}, to_vec2(batch.cells) - Vec2{1, 1}}.contains(cell)) return std::nullopt;
    const Row row{picture_, batch.block, static_cast<std::size_t>(cell.y * batch.cells.width + cell.x)};
    if (!batch.block.lease && static_cast<std::int32_t>(row.word(0)) < 0) return std::nullopt;
    return place(Box::of(cell, {1, 1}));
  }

  const Picture& picture_;
  Vec2 at_;
  double reach_;
  DrawingOrder order_;
  Supplies supplies_{Patience::Wait};
  Rasterizer rasterizer_;
};

}  // namespace

std::vector<Picked> pick(const Picture& picture, Vec2 at, double reach) {
  std::vector<Picked> found;
  Picker(picture, at, reach).pick(0, found);
  return found;
}

}  // namespace toco::editor::inspect
