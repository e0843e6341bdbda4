#include "runtime/draw/contours.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace toco {
namespace {

using Step = Picture::Figure::Step;
using std::numbers::pi;

/// In pixels.
constexpr double tolerance = 0.04;
constexpr double most_pieces = 1024;

/// How many lines follow a curve whose second derivative is at most `bend` pixels.
int pieces_for(double bend) {
  return static_cast<int>(std::clamp(std::ceil(std::sqrt(bend / (8 * tolerance))), 1.0, most_pieces));
}

void add_curve(Vec2 a, Vec2 b, Vec2 to, double scale, std::vector<Vec2>& points) {
  const Vec2 from = points.back();
  const int pieces = pieces_for(6 * scale * std::max(length(from - a * 2 + b), length(a - b * 2 + to)));
  for (int k = 1; k <= pieces; ++k) {
    const double t = static_cast<double>(k) / pieces;
    const double u = 1 - t;
    points.push_back(from * (u * u * u) + a * (3 * u * u * t) + b * (3 * u * t * t) + to * (t * t * t));
  }
}

void add_arc(const Step& arc, double scale, std::vector<Vec2>& points) {
  const double sweep = std::clamp(arc.b.y - arc.b.x, -2 * pi, 2 * pi);
  const int pieces = pieces_for(scale * std::max(std::abs(arc.a.x), std::abs(arc.a.y)) * sweep * sweep);
  for (int k = 0; k <= pieces; ++k) {
    const double angle = arc.b.x + sweep * k / pieces;
    points.push_back(arc.to + times(arc.a, {std::cos(angle), std::sin(angle)}));
  }
}

void add_rect(const Box& box, double radius, bool backward, std::vector<Step>& steps) {
  const Box core = box.grown(-radius);
  const std::array centers{core.high, Vec2{core.low.x, core.high.y}, core.low, Vec2{core.high.x, core.low.y}};
  for (int k = 0; k < 4; ++k) {
    const int corner = backward ? 3 - k : k;
    Vec2 angles = Vec2{0, pi / 2} + Vec2{pi / 2, pi / 2} * corner;
    if (backward) std::swap(angles.x, angles.y);
    steps.push_back({Step::Verb::Arc, centers.at(corner), {radius, radius}, angles});
  }
  steps.push_back({Step::Verb::Close});
}

/// Keeps the part where `dot(point, normal) <= limit`.
std::vector<Vec2> cut_side(const std::vector<Vec2>& polygon, Vec2 normal, double limit) {
  std::vector<Vec2> kept;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const Vec2 from = polygon[k];
    const Vec2 to = polygon[(k + 1) % polygon.size()];
    const double before = dot(from, normal) - limit;
    const double after = dot(to, normal) - limit;
    if (before <= 0) kept.push_back(from);
    if ((before <= 0) == (after <= 0)) continue;
    const Vec2 along{-normal.y, normal.x};
    kept.push_back(normal * limit +
                   along * std::lerp(dot(from, along), dot(to, along), before / (before - after)));
  }
  return kept;
}

}  // namespace

Contours flatten(const Picture::Figure& figure, double scale) {
  Contours contours;
  for (const Step& step : figure.steps) {
    if (!finite(step.to) || !finite(step.a) || !finite(step.b)) continue;
    if (step.verb == Step::Verb::Close) {
      if (!contours.empty()) contours.back().closed = true;
      continue;
    }
    if (step.verb == Step::Verb::Move || contours.empty() || contours.back().closed) contours.emplace_back();
    std::vector<Vec2>& points = contours.back().points;
    const bool curved = step.verb == Step::Verb::Bend || step.verb == Step::Verb::Curve;
    if (curved && points.empty()) points.push_back(step.a);
    if (step.verb == Step::Verb::Bend) {
      add_curve((points.back() + step.a * 2) * (1.0 / 3), (step.to + step.a * 2) * (1.0 / 3), step.to, scale,
                points);
    } else if (step.verb == Step::Verb::Curve) {
      add_curve(step.a, step.b, step.to, scale, points);
    } else if (step.verb == Step::Verb::Arc) {
      add_arc(step, scale, points);
    } else {
      points.push_back(step.to);
    }
  }
  return contours;
}

Box box_around(const Contours& contours) {
  Box box = Box::nothing();
  for (const Contour& contour : contours) {
    for (const Vec2 point : contour.points) box = box.with(point);
  }
  return box;
}

Picture::Figure rect_figure(const Box& box, double radius, double outline) {
  const double round = std::clamp(radius, 0.0, std::min(box.size().x, box.size().y) / 2);
  Picture::Figure figure;
  add_rect(box, round, false, figure.steps);
  if (const Box hole = box.grown(-outline); outline > 0 && !hole.empty())
    add_rect(hole, std::max(round - outline, 0.0), true, figure.steps);
  return figure;
}

std::vector<Vec2> cut_to(std::vector<Vec2> polygon, const Box& box) {
  if (std::ranges::all_of(polygon, [&](Vec2 point) { return box.contains(point); })) return polygon;
  polygon = cut_side(polygon, {1, 0}, box.high.x);
  polygon = cut_side(polygon, {-1, 0}, -box.low.x);
  polygon = cut_side(polygon, {0, 1}, box.high.y);
  return cut_side(polygon, {0, -1}, -box.low.y);
}

}  // namespace toco
