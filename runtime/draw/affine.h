#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/geometry.h"

namespace toco {

inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double length(Vec2 v) { return std::sqrt(dot(v, v)); }
inline Vec2 times(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
inline Vec2 least(Vec2 a, Vec2 b) { return {std::min(a.x, b.x), std::min(a.y, b.y)}; }
inline Vec2 most(Vec2 a, Vec2 b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }
inline bool finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }
inline Vec2 to_vec2(PixelSize size) {
  return {static_cast<double>(size.width), static_cast<double>(size.height)};
}

/// An upright rectangle.
struct Box {
  Vec2 low;
  Vec2 high;

  /// From a corner, and a size that may be negative.
  static Box of(Vec2 at, Vec2 size) { return {least(at, at + size), most(at, at + size)}; }
  /// Larger than anything that can be drawn, yet safe to transform.
  static Box everything() { return {{-1e100, -1e100}, {1e100, 1e100}}; }
  /// What `with` grows from.
  static Box nothing() { return {{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}}; }

  [[nodiscard]] Vec2 size() const { return high - low; }
  [[nodiscard]] Vec2 center() const { return (low + high) * 0.5; }
  [[nodiscard]] bool empty() const { return !(low.x < high.x && low.y < high.y); }
  [[nodiscard]] bool contains(Vec2 at) const {
    return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y;
  }
  [[nodiscard]] Box within(const Box& other) const { return {most(low, other.low), least(high, other.high)}; }
  [[nodiscard]] Box with(Vec2 at) const { return {least(low, at), most(high, at)}; }
  [[nodiscard]] Box grown(double by) const { return {low - Vec2{by, by}, high + Vec2{by, by}}; }
  friend bool operator==(const Box& a, const Box& b) = default;
};

/// A map that keeps lines straight: where the unit steps along x and y go, and where the origin does.
struct Affine {
  Vec2 x{1, 0};
  Vec2 y{0, 1};
  Vec2 origin;

  /// Scales, then turns clockwise (y points down), and then moves.
  static Affine of(Vec2 at, Vec2 scale = {1, 1}, double angle = 0) {
    const Vec2 turn = angle == 0 ? Vec2{1, 0} : Vec2{std::cos(angle), std::sin(angle)};
    return {turn * scale.x, Vec2{-turn.y, turn.x} * scale.y, at};
  }

  [[nodiscard]] Vec2 step(Vec2 by) const { return x * by.x + y * by.y; }
  Vec2 operator()(Vec2 at) const { return origin + step(at); }
  /// The box around the image of a box.
  Box operator()(const Box& box) const {
    const Affine& map = *this;
    return Box::nothing()
        .with(map(box.low))
        .with(map(box.high))
        .with(map(Vec2{box.low.x, box.high.y}))
        .with(map(Vec2{box.high.x, box.low.y}));
  }
  /// `inner` first, and then `outer`.
  friend Affine operator*(const Affine& outer, const Affine& inner) {
    return {outer.step(inner.x), outer.step(inner.y), outer(inner.origin)};
  }
  /// It must be `usable`.
  [[nodiscard]] Affine inverse() const {
    const double area = cross(x, y);
    const Affine turned{{y.y / area, -x.y / area}, {-y.x / area, x.x / area}, {}};
    return {turned.x, turned.y, turned.step(origin) * -1};
  }

  /// Whether it neither flattens the plane nor comes near to overflowing.
  [[nodiscard]] bool usable() const {
    return std::abs(cross(x, y)) > 1e-120 && length(x) + length(y) < 1e60 && length(origin) < 1e100;
  }
  /// Whether x and y keep their directions, or have the opposite ones.
  [[nodiscard]] bool upright() const { return x.y == 0 && y.x == 0; }
  /// Whether circles stay circles.
  [[nodiscard]] bool keeps_shape() const {
    return std::abs(dot(x, y)) + std::abs(dot(x, x) - dot(y, y)) <= 1e-6 * dot(x, x);
  }
  /// About the most that it lengthens a step.
  [[nodiscard]] double stretch() const { return std::max(length(x), length(y)); }
  friend bool operator==(const Affine& a, const Affine& b) = default;
};

}  // namespace toco
