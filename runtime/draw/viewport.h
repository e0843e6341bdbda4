#pragma once

#include "runtime/geometry.h"

namespace toco {

struct Picture;

/// Where a canvas lies in a window or texture: centred, and as large as fits with its proportions kept.
struct Viewport {
  /// `canvas` has positive sizes, and `target` is not empty. With `whole`, a scale above 1 is rounded down.
  Viewport(Vec2 canvas, PixelSize target, bool whole = false);
  /// Where that picture is drawn.
  Viewport(const Picture& picture, PixelSize target);

  [[nodiscard]] Vec2 to_pixels(Vec2 position) const { return origin + position * scale; }
  [[nodiscard]] Vec2 to_canvas(Vec2 pixel) const { return (pixel - origin) * (1 / scale); }

  double scale;    ///< Pixels to a canvas unit.
  PixelSize size;  ///< The pixels that the canvas covers.
  Vec2 origin;     ///< The canvas's top left corner, in whole pixels.
};

/// The size of a canvas's screenshot, and of its window at first: the largest whole multiple that fits in
/// 1280 by 720, and at least the canvas itself. A canvas over 4096 units is scaled down to that.
PixelSize natural_size(Vec2 canvas);

}  // namespace toco
