#include "runtime/draw/viewport.h"

#include <algorithm>
#include <cmath>

#include "runtime/draw/picture.h"

namespace toco {
namespace {

double scale_to_fit(Vec2 canvas, PixelSize room) {
  return std::min(room.width / canvas.x, room.height / canvas.y);
}

double whole_if(bool wanted, double scale) { return wanted && scale > 1 ? std::floor(scale) : scale; }

PixelSize rounded(Vec2 size) {
  return {std::max(1, static_cast<int>(std::lround(size.x))),
          std::max(1, static_cast<int>(std::lround(size.y)))};
}

}  // namespace

Viewport::Viewport(Vec2 canvas, PixelSize target, bool whole)
    : scale(whole_if(whole, scale_to_fit(canvas, target))),
      size(rounded(canvas * scale)),
      origin{std::floor((target.width - size.width) / 2.0), std::floor((target.height - size.height) / 2.0)} {
}

Viewport::Viewport(const Picture& picture, PixelSize target)
    : Viewport(picture.canvas, target, picture.scaling != Scaling::Fit) {}

PixelSize natural_size(Vec2 canvas) {
  const double multiple = std::max(1.0, std::floor(scale_to_fit(canvas, {1280, 720})));
  return rounded(canvas * std::min(multiple, scale_to_fit(canvas, {4096, 4096})));
}

}  // namespace toco
