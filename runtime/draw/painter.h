#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/draw/draw_list.h"
#include "runtime/draw/picture.h"
#include "runtime/draw/rasterizer.h"
#include "runtime/draw/sprites.h"
#include "runtime/draw/supplies.h"
#include "runtime/draw/typesetter.h"
#include "runtime/draw/viewport.h"

namespace toco {

/// For each of a picture's surfaces, the canvas first, the commands that are not clear, from back to front.
using DrawingOrder = std::vector<std::vector<const Picture::Command*>>;
/// Replaces `order`, reusing its memory.
void find_order(const Picture& picture, DrawingOrder& order);

/// Lays pictures out in pixels. It needs neither a window nor Vulkan.
class Painter {
 public:
  Painter() : Painter(Patience::Wait) {}
  /// A window streams its assets, and shows placeholders until they come.
  explicit Painter(Patience patience) : supplies_(patience) {}

  /// The draws that show `picture` on a target of `size`, which is not empty. Valid until the next call.
  /// `overlay`, whose canvas is the target in pixels and which has no images, goes on top.
  /// @throws Error past `max_quads` or `max_texel_words`, or with too many surfaces.
  const DrawList& paint(const Picture& picture, PixelSize size, const Picture& overlay = {});

 private:
  /// Where the commands of one surface go.
  struct Place {
    Affine to_pixels;
    Box visible;
  };

  void start(const Picture& picture);
  void add_canvas(const Viewport& viewport, Easel& easel);
  void add_surface(std::uint32_t surface, const Place& place, Easel& easel);
  void add(const Picture::Command& command, const Placement& placement, const Place& place, Easel& easel);
  void add_outline(const Picture::Command& command, const Placement& placement, Easel& easel);
  void add_merged(const Picture::Command& command, const Placement& placement, const Place& place,
                  Easel& easel);
  std::uint32_t gradient_of(std::uint32_t gradient, const Place& place, Easel& easel);
  const Frames* frames_of(std::size_t sheet);
  std::size_t texture_of(const std::shared_ptr<const Asset>& image);
  std::size_t texture_of(const std::string& name);

  Supplies supplies_;
  Typesetter typesetter_;
  Rasterizer rasterizer_;
  DrawList list_;

  // What is known of the picture that is being painted.
  const Picture* picture_ = nullptr;
  DrawingOrder order_;
  std::vector<std::optional<Frames>> frames_;  ///< By sheet.
  std::vector<std::optional<std::uint32_t>> gradients_;
  std::map<const Asset*, std::size_t> images_;
  std::map<std::string, std::size_t> named_;
  int depth_ = 0;
};

}  // namespace toco
