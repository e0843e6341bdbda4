#include "runtime/draw/viewport.h"

#include <algorithm>
#include <cmath>

namespace toco {
namespace {

double scale_to_fit(Vec2 canvas, PixelSize room) {
  return std::min(room.width / canvas.x, room.height / canvas.y);
}

PixelSize rounded(Vec2 size) {
  return {std::max(1, static_cast<int>(std::lround(size.x))),
          std::max(1, static_cast<int>(std::lround(size.y)))};
}

}  // namespace

Viewport::Viewport(Vec2 canvas, PixelSize target)
    : scale(scale_to_fit(canvas, target)),
      size(rounded(canvas * scale)),
      origin{std::floor((target.width - size.width) / 2.0), std::floor((target.height - size.height) / 2.0)} {
}

PixelRect whole_pixels(Vec2 at, Vec2 size) {
  const auto snap = [](double edge) { return std::floor(std::clamp(edge, -0x1p28, 0x1p28) + 0.5); };
  const auto span = [&](double from, double length) {
    return static_cast<int>(std::abs(snap(from + length) - snap(from)));
  };
  return {{snap(std::min(at.x, at.x + size.x)), snap(std::min(at.y, at.y + size.y))},
          {span(at.x, size.x), span(at.y, size.y)}};
}

PixelSize natural_size(Vec2 canvas) {
  const double multiple = std::max(1.0, std::floor(scale_to_fit(canvas, {1280, 720})));
  return rounded(canvas * std::min(multiple, scale_to_fit(canvas, {4096, 4096})));
}

}  // namespace toco
