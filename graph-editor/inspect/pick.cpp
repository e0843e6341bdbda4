#include "graph-editor/inspect/pick.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <ranges>

#include "runtime/draw/typesetter.h"
#include "runtime/draw/viewport.h"
#include "vm/error.h"

namespace toco::editor::inspect {
namespace {

using Command = Picture::Command;

/// The gaps between letters count as part of a text, up to this much of its font size.
constexpr double letter_gap = 0.2;

Vec2 least(Vec2 a, Vec2 b) { return {std::min(a.x, b.x), std::min(a.y, b.y)}; }
Vec2 most(Vec2 a, Vec2 b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }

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

std::optional<Picked> pick_point(const Picture& picture, const Command& command, Vec2 at, double reach) {
  const Block& block = picture.points[command.index].block;
  for (std::size_t k = block.lease ? 0 : block.length; k-- > 0;) {
    const auto word = [&](std::size_t column) {
      return picture.pixels[block.first + column * block.spacing + k];
    };
    const Vec2 center{std::bit_cast<float>(word(0)), std::bit_cast<float>(word(1))};
    const double radius = std::bit_cast<float>(word(3));
    if ((word(2) & 0xffU) != 0 && radius > 0 &&
        std::hypot(at.x - center.x, at.y - center.y) <= radius + reach)
      return Picked{command.item, center - Vec2{radius, radius}, center + Vec2{radius, radius}};
  }
  return std::nullopt;
}

class TextPicker {
 public:
  explicit TextPicker(const Picture& picture)
      : picture_(picture), view_(picture.canvas, natural_size(picture.canvas)) {}

  std::optional<Picked> pick(const Command& command, Vec2 at, double reach) {
    if (!typesetter_) typesetter_.emplace();
    DrawList list{.size = natural_size(picture_.canvas)};
    typesetter_->start_list();
    try {
      typesetter_->add(picture_.texts[command.index], view_.to_pixels(command.at),
                       command.size.y * view_.scale, command.color, list);
    } catch (const Error&) {
      return std::nullopt;  // It cannot be drawn either.
    }
    Picked picked{command.item, {HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}};
    bool covers = false;
    for (const Quad& glyph : list.quads) {
      const Vec2 center = view_.to_canvas({glyph.center[0], glyph.center[1]});
      const Vec2 half = Vec2{glyph.half_size[0], glyph.half_size[1]} * (1 / view_.scale);
      covers = covers || distance_to_box(at, center, half, 0) <= std::max(reach, command.size.y * letter_gap);
      picked = {picked.item, least(picked.min, center - half), most(picked.max, center + half)};
    }
    return covers ? std::optional(picked) : std::nullopt;
  }

 private:
  const Picture& picture_;
  Viewport view_;
  std::optional<Typesetter> typesetter_;
};

}  // namespace

std::vector<Picked> pick(const Picture& picture, Vec2 at, double reach) {
  std::vector<Picked> found;
  TextPicker texts(picture);
  for (const Command& command : picture.commands | std::views::reverse) {
    if ((command.color & 0xffU) == 0) continue;
    const Vec2 end = command.at + command.size;
    const Picked box{command.item, least(command.at, end), most(command.at, end)};
    const Vec2 cap{command.stroke / 2, command.stroke / 2};
    switch (command.shape) {
      case Picture::Shape::Points:
        if (const std::optional<Picked> point = pick_point(picture, command, at, reach))
          found.push_back(*point);
        break;
      case Picture::Shape::Shader:
        if (rect_covers(command, at, 0))
          found.push_back({box.item, box.min, box.max, Pixel{whole(at - box.min), whole(box.max - box.min)}});
        break;
      case Picture::Shape::Rect:
        if (rect_covers(command, at, reach)) found.push_back(box);
        break;
      case Picture::Shape::Line:
        if (line_covers(command, at, reach)) found.push_back({box.item, box.min - cap, box.max + cap});
        break;
      case Picture::Shape::Image:
        if (image_covers(picture, command, at)) found.push_back(box);
        break;
      case Picture::Shape::Text:
        if (const std::optional<Picked> text = texts.pick(command, at, reach)) found.push_back(*text);
        break;
    }
  }
  return found;
}

}  // namespace toco::editor::inspect
