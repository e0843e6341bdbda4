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
  void add_image(const Picture::Command& command, const Picture::Image& image);
  void add_points(const Picture::Points& points, Rgba tint, const Viewport& viewport);
  void add_shading(const Picture::Command& command, const Picture::Shading& shading);
  Block add_uniforms(std::size_t bytes);

  Typesetter typesetter_;
  DrawList list_;
};

}  // namespace toco
