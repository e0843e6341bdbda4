#include "runtime/draw/own_draws.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/draw/sprites.h"
#include "vm/shader.h"

namespace toco {
namespace {

/// A scene, or a shader that is turned, has at most this many pixels on a side, and is magnified from there.
constexpr double max_side = 4096;

void add_stretched(std::size_t texture, const Placement& placement, Vec2 at, Vec2 size, Rgba tint,
                   bool smooth, Easel& easel) {
  const PixelSize texels = easel.list().textures[texture].size;
  std::optional<Quad> quad = placement.mapped(at, size, tint, {}, to_vec2(texels));
  if (!quad) return;
  sample(*quad, {0, 0, texels.width, texels.height}, smooth);
  easel.add(*quad, texture);
}

/// About how many pixels a rectangle has along its own sides.
PixelSize pixels_along(Vec2 size, const Affine& to_pixels) {
  const Vec2 sides{std::abs(size.x) * length(to_pixels.x), std::abs(size.y) * length(to_pixels.y)};
  const Vec2 limited = sides * std::min(1.0, max_side / std::max(sides.x, sides.y));
  return {std::max(1, static_cast<int>(std::lround(limited.x))),
          std::max(1, static_cast<int>(std::lround(limited.y)))};
}

bool shows(const Picture::Command& command, const Placement& placement) {
  return placement.rect(command.at, command.size, command.color).has_value();
}

void shade(const Box& area, const Picture::Shading& shading, Rgba tint, Easel& easel) {
  const Box visible = area.within(easel.clip());
  if (visible.empty()) return;
  const Shader::Signature& signature = shading.shader->signature();
  const Block uniforms = easel.add_uniforms(kernels::value_offset(signature.arrays, signature.values));
  const auto at = [&](std::size_t offset) {
    return &easel.list().words[uniforms.first] + offset / sizeof(std::uint32_t);
  };
  const auto whole = [](Vec2 v) {
    return std::array{static_cast<std::int32_t>(v.x), static_cast<std::int32_t>(v.y)};
  };
  const Shader::Header header{
      .origin = whole(area.low), .size = whole(area.size()), .tint = tint, .id = signature.id};
  std::memcpy(at(0), &header, sizeof header);
  for (std::size_t k = 0; k < signature.arrays; ++k)
    *at(kernels::shape_offset(k) + offsetof(kernels::Shape, length)) =
        static_cast<std::uint32_t>(shading.arrays[k].length);
  std::ranges::copy(shading.values, at(kernels::value_offset(signature.arrays, 0)));
  easel.add(Draw{.kind = Draw::Kind::Shader,
                 .clip = visible,
                 .uniforms = uniforms,
                 .arrays = shading.arrays,
                 .shader = shading.shader});
}

}  // namespace

void add_texture(std::size_t texture, const Box& area, Rgba tint, bool smooth, Easel& easel) {
  add_stretched(texture, Placement({}, easel.clip()), area.low, area.size(), tint, smooth, easel);
}

void add_image(const Picture::Command& command, const Picture::Image& image, const Placement& placement,
               Easel& easel) {
  std::optional<Quad> quad =
      placement.mapped(command.at, command.size, command.color, {}, to_vec2(image.size));
  if (!quad) return;
  quad->texels = {static_cast<std::uint32_t>(image.size.width),
                  static_cast<std::uint32_t>(image.size.height)};
  quad->first_word = static_cast<std::uint32_t>(image.first);
  quad->fill = Quad::Fill::Image;
  if (image.lease) return easel.add(Draw{.arrays = {{image.lease}}}, quad);
  easel.add(*quad);
}

void add_points(const Picture::Command& command, const Picture::Points& points, const Placement& placement,
                Easel& easel) {
  const PointsHeader header{matrix_of(placement.to_pixels()), command.color,
                            static_cast<std::uint32_t>(points.block.spacing), points.glow ? 1U : 0U};
  easel.add(Draw{.kind = Draw::Kind::Points,
                 .count = points.block.length,
                 .uniforms = easel.add_header(header),
                 .arrays = {points.block}});
}

void add_shading(const Picture::Command& command, const Picture::Shading& shading, const Placement& placement,
                 Easel& easel) {
  const Affine& to_pixels = placement.to_pixels();
  if (to_pixels.upright() && to_pixels.x.x > 0 && to_pixels.y.y > 0)
    return shade(snapped(to_pixels(Box::of(command.at, command.size))), shading, command.color, easel);
  if (!shows(command, placement)) return;
  Easel apart(easel.list(), pixels_along(command.size, to_pixels), 0);
  shade(apart.clip(), shading, 0xffffffff, apart);
  const Box box = Box::of(command.at, command.size);
  add_stretched(apart.finish(), placement, box.low, box.size(), command.color, true, easel);
}

void add_scene(const Picture::Command& command, const std::shared_ptr<const scene::Scene>& scene,
               const Placement& placement, Easel& easel) {
  if (!shows(command, placement)) return;
  const Affine& to_pixels = placement.to_pixels();
  const Box area = snapped(to_pixels(Box::of(command.at, command.size)));
  const bool on_pixels = to_pixels.upright() && to_pixels.x.x * command.size.x > 0 &&
                         to_pixels.y.y * command.size.y > 0 && !area.empty();
  const PixelSize size = on_pixels ? pixels_along(area.size(), {}) : pixels_along(command.size, to_pixels);
  const std::size_t texture = add_pass(easel.list(), {.size = size, .scene = scene});
  if (on_pixels) return add_texture(texture, area, command.color, true, easel);
  add_stretched(texture, placement, command.at, command.size, command.color, true, easel);
}

}  // namespace toco
