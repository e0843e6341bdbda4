#pragma once

#include "runtime/draw/draw_list.h"
#include "runtime/draw/picture.h"
#include "runtime/draw/typesetter.h"
#include "runtime/draw/viewport.h"

namespace toco {

/// Lays pictures out in pixels. It needs neither a window nor Vulkan.
class Painter {
 public:
  /// The quads that show `picture` on a target of `size`, which is not empty. Valid until the next call.
  /// `overlay`, whose canvas is the target in pixels and which has no images, goes on top.
  /// @throws Error past `max_quads` or `max_texel_words`.
  const DrawList& paint(const Picture& picture, PixelSize size, const Picture& overlay = {});

 private:
  void add(const Picture& picture, const Viewport& viewport);

  Typesetter typesetter_;
  DrawList list_;
};

}  // namespace toco
