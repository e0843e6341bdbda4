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

PixelSize natural_size(Vec2 canvas) {
  const double multiple = std::max(1.0, std::floor(scale_to_fit(canvas, {1280, 720})));
  return rounded(canvas * std::min(multiple, scale_to_fit(canvas, {4096, 4096})));
}

}  // namespace toco
