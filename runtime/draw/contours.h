// From paths to polygons.
#pragma once

#include <vector>

#include "runtime/draw/picture.h"

namespace toco {

struct Contour {
  std::vector<Vec2> points;
  bool closed = false;
};
using Contours = std::vector<Contour>;

/// A figure as straight lines, in its own units, each of which is `scale` pixels. No line strays from its
/// curve by more than a small part of a pixel. Steps with a NaN or an infinity are left out.
Contours flatten(const Picture::Figure& figure, double scale);

Box box_around(const Contours& contours);

/// A rectangle with round corners. With an `outline` above 0 it has a hole, which winds the other way.
Picture::Figure rect_figure(const Box& box, double radius, double outline);

/// A closed polygon's part within a box. What was outside runs along the box's edge.
std::vector<Vec2> cut_to(std::vector<Vec2> polygon, const Box& box);

}  // namespace toco
