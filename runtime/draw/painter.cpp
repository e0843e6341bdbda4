#include "runtime/draw/painter.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "vm/error.h"
#include "vm/shader.h"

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
  list_.own_draws.clear();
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
      case Picture::Shape::Image: add_image(command, picture.images[command.index]); break;
      case Picture::Shape::Points: add_points(picture.points[command.index], command.color, viewport); break;
      case Picture::Shape::Shader: add_shading(command, picture.shadings[command.index]); break;
      case Picture::Shape::Text:
        typesetter_.add(picture.texts[command.index], command.at, command.size.y, command.color, list_);
        break;
    }
    if (quad) list_.quads.push_back(*quad);
  }
}

void Painter::add_image(const Picture::Command& command, const Picture::Image& image) {
  const std::optional<Quad> quad = image_quad(command, image, list_.size);
  if (!quad) return;
  if (image.lease) list_.own_draws.push_back({OwnDraw::Kind::Image, list_.quads.size(), {}, {{image.lease}}});
  list_.quads.push_back(*quad);
}

Block Painter::add_uniforms(std::size_t bytes) {
  const Block block{.first = align_block(list_.words.size()),
                    .words = align_block(bytes / sizeof(std::uint32_t))};
  if (block.first + block.words > max_texel_words)
    throw Error("the images, points and shaders in `screen` hold over 128 MiB together; draw fewer");
  list_.words.resize(block.first + block.words);
  return block;
}

void Painter::add_points(const Picture::Points& points, Rgba tint, const Viewport& viewport) {
  const PointsHeader header{floats(viewport.origin), static_cast<float>(viewport.scale), tint,
                            static_cast<std::uint32_t>(points.block.spacing), points.glow ? 1U : 0U};
  const Block uniforms = add_uniforms(sizeof header);
  std::memcpy(&list_.words[uniforms.first], &header, sizeof header);
  list_.own_draws.push_back({OwnDraw::Kind::Points, list_.quads.size(), uniforms, {points.block}});
  list_.quads.emplace_back();
}

void Painter::add_shading(const Picture::Command& command, const Picture::Shading& shading) {
  const auto [origin, size] = whole_pixels(command.at, command.size);
  const Vec2 low{std::max(origin.x, list_.clip_origin.x), std::max(origin.y, list_.clip_origin.y)};
  const Vec2 high{std::min(origin.x + size.width, list_.clip_origin.x + list_.clip_size.width),
                  std::min(origin.y + size.height, list_.clip_origin.y + list_.clip_size.height)};
  if (low.x >= high.x || low.y >= high.y) return;

  const Shader::Signature& signature = shading.shader->signature();
  const Block uniforms = add_uniforms(kernels::value_offset(signature.arrays, signature.values));
  const auto at = [&](std::size_t offset) {
    return &list_.words[uniforms.first] + offset / sizeof(std::uint32_t);
  };
  const Shader::Header header{
      .origin = {static_cast<std::int32_t>(origin.x), static_cast<std::int32_t>(origin.y)},
      .size = {size.width, size.height},
      .tint = command.color,
      .id = signature.id};
  std::memcpy(at(0), &header, sizeof header);
  for (std::size_t k = 0; k < signature.arrays; ++k)
    *at(kernels::shape_offset(k) + offsetof(kernels::Shape, length)) =
        static_cast<std::uint32_t>(shading.arrays[k].length);
  std::ranges::copy(shading.values, at(kernels::value_offset(signature.arrays, 0)));
  list_.own_draws.push_back(
      {OwnDraw::Kind::Shader, list_.quads.size(), uniforms, shading.arrays, shading.shader});
  list_.quads.push_back({.center = floats((low + high) * 0.5), .half_size = floats((high - low) * 0.5)});
}

}  // namespace toco
