#pragma once

#include <optional>

#include "runtime/draw/draw_list.h"

namespace toco {

/// Turns rectangles and lines into quads, under one transform. Shapes are cut down to what can be seen, since
/// the GPU's f32 could not place the edges of huge ones. Each function gives nothing if none of its shape
/// shows.
class Placement {
 public:
  /// The largest radius or stroke, in pixels.
  static constexpr double max_length = 1 << 20;

  /// `visible` is in pixels.
  Placement(const Affine& to_pixels, const Box& visible);

  [[nodiscard]] const Affine& to_pixels() const { return to_pixels_; }

  /// With a radius or an outline, the transform should keep shapes.
  [[nodiscard]] std::optional<Quad> rect(Vec2 at, Vec2 size, Rgba color, double radius = 0,
                                         double outline = 0) const;
  /// A rectangle whose `mapping` goes from `texel` at `at` to `texel + texels` at the opposite corner.
  [[nodiscard]] std::optional<Quad> mapped(Vec2 at, Vec2 size, Rgba color, Vec2 texel, Vec2 texels) const;
  /// A capsule. The transform must keep shapes.
  [[nodiscard]] std::optional<Quad> line(Vec2 from, Vec2 step, Rgba color, double width) const;

 private:
  [[nodiscard]] std::optional<Box> cut(Vec2 at, Vec2 size, double margin) const;
  [[nodiscard]] Quad quad_of(const Box& box, Rgba color) const;

  Affine to_pixels_;
  Box visible_;
  Vec2 scale_;                 ///< Pixels to a unit, along each axis.
  Affine frame_;               ///< What the transform does after scaling so.
  Box view_ = Box::nothing();  ///< Around `visible_`, before `frame_`.
};

}  // namespace toco
