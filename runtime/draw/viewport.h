#pragma once

#include "runtime/geometry.h"

namespace toco {

/// Where a canvas lies in a window or texture: centred, and as large as fits with its proportions kept.
struct Viewport {
  /// `canvas` has positive sizes, and `target` is not empty.
  Viewport(Vec2 canvas, PixelSize target);

  [[nodiscard]] Vec2 to_pixels(Vec2 position) const { return origin + position * scale; }
  [[nodiscard]] Vec2 to_canvas(Vec2 pixel) const { return (pixel - origin) * (1 / scale); }

  double scale;    ///< Pixels to a canvas unit.
  PixelSize size;  ///< The pixels that the canvas covers.
  Vec2 origin;     ///< The canvas's top left corner, in whole pixels.
};

struct PixelRect {
  Vec2 origin;
  PixelSize size;
};

/// The pixels that a shader is drawn over, for a rectangle that is given in pixels.
PixelRect whole_pixels(Vec2 at, Vec2 size);

/// The size of a canvas's screenshot, and of its window at first: the largest whole multiple that fits in
/// 1280 by 720, and at least the canvas itself. A canvas over 4096 units is scaled down to that.
PixelSize natural_size(Vec2 canvas);

}  // namespace toco
