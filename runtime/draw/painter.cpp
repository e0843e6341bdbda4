#include "runtime/draw/painter.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace toco {
namespace {

/// The largest radius or stroke, in pixels. Shapes are cut down to within this of the target, since the GPU's
/// f32 could not place the edges of larger ones.
constexpr double max_length = 1 << 20;

std::array<float, 2> floats(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

/// A command with its lengths in pixels.
Picture::Command in_pixels(Picture::Command command, const Viewport& viewport) {
  command.at = viewport.to_pixels(command.at);
  command.size = command.size * viewport.scale;
  command.radius = std::clamp(command.radius * viewport.scale, 0.0, max_length);
  command.stroke = std::clamp(command.stroke * viewport.scale, 0.0, max_length);
  return command;
}

/// Nothing if the rectangle is empty or off the target.
std::optional<Quad> rect_quad(const Picture::Command& rect, PixelSize target) {
  const Vec2 end = rect.at + rect.size;
  Vec2 low{std::min(rect.at.x, end.x), std::min(rect.at.y, end.y)};
  Vec2 high{std::max(rect.at.x, end.x), std::max(rect.at.y, end.y)};
  if (high.x <= 0 || high.y <= 0 || low.x >= target.width || low.y >= target.height) return std::nullopt;
  if (low.x == high.x || low.y == high.y) return std::nullopt;

  const double radius = std::min({rect.radius, (high.x - low.x) / 2, (high.y - low.y) / 2});
  // A side that is moved in must keep its corners and outline out of sight, and leave room for the others'.
  const double margin = 2 * std::max(radius, rect.stroke) + 1;
  low = {std::max(low.x, -margin), std::max(low.y, -margin)};
  high = {std::min(high.x, target.width + margin), std::min(high.y, target.height + margin)};
  return Quad{.center = floats((low + high) * 0.5),
              .half_size = floats((high - low) * 0.5),
              .radius = static_cast<float>(radius),
              .outline = static_cast<float>(rect.stroke),
              .color = rect.color};
}

/// A capsule. Nothing if the line has no width or is off the target.
std::optional<Quad> line_quad(const Picture::Command& line, PixelSize target) {
  if (line.stroke == 0) return std::nullopt;
  const double length = std::hypot(line.size.x, line.size.y);
  const Vec2 axis = length > 0 ? Vec2{line.size.x / length, line.size.y / length} : Vec2{1, 0};
  const Vec2 normal{-axis.y, axis.x};
  const double radius = line.stroke / 2;

  // Measure from the middle of the target, and keep the part within a circle around it.
  const Vec2 middle{target.width / 2.0, target.height / 2.0};
  const double reach = std::hypot(middle.x, middle.y) + radius + 1;
  const Vec2 start = line.at - middle;
  const double along = start.x * axis.x + start.y * axis.y;
  const double across = start.x * normal.x + start.y * normal.y;
  const double from = std::max(along, -reach);
  const double to = std::min(along + length, reach);
  if (from > to || std::abs(across) > reach) return std::nullopt;
  return Quad{.center = floats(middle + axis * ((from + to) / 2) + normal * across),
              .half_size = floats({(to - from) / 2 + radius, radius}),
              .axis = floats(axis),
              .radius = static_cast<float>(radius),
              .color = line.color};
}

std::optional<Quad> image_quad(const Picture::Command& command, const Picture::Image& image,
                               PixelSize target) {
  std::optional<Quad> quad = rect_quad(command, target);
  if (!quad) return std::nullopt;
  const Vec2 step{image.size.width / command.size.x, image.size.height / command.size.y};
  const auto texel =
      floats({(quad->center[0] - command.at.x) * step.x, (quad->center[1] - command.at.y) * step.y});
  // An image far smaller than a pixel cannot be seen, but its step must not overflow.
  const auto limited = floats({std::clamp(step.x, -1e9, 1e9), std::clamp(step.y, -1e9, 1e9)});
  quad->mapping = {texel[0], texel[1], limited[0], limited[1]};
  quad->texels = {static_cast<std::uint32_t>(image.size.width),
                  static_cast<std::uint32_t>(image.size.height)};
  quad->first_word = static_cast<std::uint32_t>(image.first);
  quad->fill = Quad::Fill::Image;
  return quad;
}

}  // namespace

const DrawList& Painter::paint(const Picture& picture, PixelSize size, const Picture& overlay) {
  const Viewport viewport(picture.canvas, size);
  list_.size = size;
  list_.background = picture.background;
  list_.clip_origin = viewport.origin;
  list_.clip_size = viewport.size;
  list_.quads.clear();
  list_.words = picture.pixels;
  typesetter_.start_list();
  add(picture, viewport);
  const std::size_t clipped = list_.quads.size();
  add(overlay, Viewport({static_cast<double>(size.width), static_cast<double>(size.height)}, size));
  list_.overlay_quads = list_.quads.size() - clipped;
  return list_;
}

void Painter::add(const Picture& picture, const Viewport& viewport) {
  const PixelSize size = list_.size;
  for (const Picture::Command& original : picture.commands) {
    if ((original.color & 0xffU) == 0) continue;
    const Picture::Command command = in_pixels(original, viewport);
    std::optional<Quad> quad;
    switch (command.shape) {
      case Picture::Shape::Rect: quad = rect_quad(command, size); break;
      case Picture::Shape::Line: quad = line_quad(command, size); break;
      case Picture::Shape::Image: quad = image_quad(command, picture.images[command.index], size); break;
      case Picture::Shape::Text:
        typesetter_.add(picture.texts[command.index], command.at, command.size.y, command.color, list_);
        break;
    }
    if (quad) list_.quads.push_back(*quad);
  }
}

}  // namespace toco
