#include "runtime/draw/placement.h"

#include <algorithm>
#include <cmath>

#include "runtime/draw/easel.h"

namespace toco {
namespace {

/// A parallelogram that is flatter than this has no area to speak of.
constexpr double least_sine = 1e-4;

}  // namespace

Placement::Placement(const Affine& to_pixels, const Box& visible)
    : to_pixels_(to_pixels), visible_(visible), scale_{length(to_pixels.x), length(to_pixels.y)} {
  if (!to_pixels.usable()) return;
  frame_ = {{to_pixels.x.x / scale_.x, to_pixels.x.y / scale_.x},
            {to_pixels.y.x / scale_.y, to_pixels.y.y / scale_.y},
            to_pixels.origin};
  if (std::abs(cross(frame_.x, frame_.y)) > least_sine) view_ = frame_.inverse()(visible);
}

std::optional<Box> Placement::cut(Vec2 at, Vec2 size, double margin) const {
  const Box box = Box::of(times(at, scale_), times(size, scale_));
  if (box.within(view_).empty()) return std::nullopt;
  return box.within(view_.grown(margin));
}

Quad Placement::quad_of(const Box& box, Rgba color) const {
  return {.center = floats(frame_(box.center())),
          .half_size = floats(box.size() * 0.5),
          .axis = floats(frame_.x),
          .across = floats(frame_.y),
          .color = color};
}

std::optional<Quad> Placement::rect(Vec2 at, Vec2 size, Rgba color, double radius, double outline) const {
  const double round = std::min({std::clamp(radius * scale_.x, 0.0, max_length),
                                 std::abs(size.x) * scale_.x / 2, std::abs(size.y) * scale_.y / 2});
  const double border = std::clamp(outline * scale_.x, 0.0, max_length);
  // A side that is moved in must keep its corners and outline out of sight, and leave room for the others'.
  const std::optional<Box> box = cut(at, size, 2 * std::max(round, border) + 1);
  if (!box) return std::nullopt;
  Quad quad = quad_of(*box, color);
  quad.radius = static_cast<float>(round);
  quad.outline = static_cast<float>(border);
  return quad;
}

std::optional<Quad> Placement::mapped(Vec2 at, Vec2 size, Rgba color, Vec2 texel, Vec2 texels) const {
  const std::optional<Box> box = cut(at, size, 1);
  if (!box) return std::nullopt;
  const Vec2 step{texels.x / (size.x * scale_.x), texels.y / (size.y * scale_.y)};
  const auto middle = floats(texel + times(box->center() - times(at, scale_), step));
  // An image far smaller than a pixel cannot be seen, but its step must not overflow.
  const auto limited = floats({std::clamp(step.x, -1e9, 1e9), std::clamp(step.y, -1e9, 1e9)});
  Quad quad = quad_of(*box, color);
  quad.mapping = {middle[0], middle[1], limited[0], limited[1]};
  return quad;
}

std::optional<Quad> Placement::line(Vec2 from, Vec2 step, Rgba color, double width) const {
  if (width <= 0 || view_.empty()) return std::nullopt;
  const Vec2 whole = to_pixels_.step(step);
  const double span = length(whole);
  const Vec2 axis = span > 0 ? Vec2{whole.x / span, whole.y / span} : Vec2{1, 0};
  const Vec2 normal{-axis.y, axis.x};
  const double radius = std::min(width * scale_.x, max_length) / 2;

  // Measure from the middle of what is visible, and keep the part within a circle around it.
  const Vec2 middle = visible_.center();
  const double reach = length(visible_.size()) / 2 + radius + 1;
  const Vec2 start = to_pixels_(from) - middle;
  const double aside = dot(start, normal);
  const double first = std::max(dot(start, axis), -reach);
  const double last = std::min(dot(start, axis) + span, reach);
  if (first > last || std::abs(aside) > reach) return std::nullopt;
  return Quad{.center = floats(middle + axis * ((first + last) / 2) + normal * aside),
              .half_size = floats({(last - first) / 2 + radius, radius}),
              .axis = floats(axis),
              .across = floats(normal),
              .color = color,
              .radius = static_cast<float>(radius)};
}

}  // namespace toco
