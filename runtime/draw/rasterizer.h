#pragma once

#include <memory>

#include "runtime/draw/contours.h"
#include "runtime/draw/easel.h"

namespace toco {

/// Turns figures into quads, with FreeType's stroker and its exact coverage. Only the pixels near an edge
/// take memory: what lies between them is solid quads.
class Rasterizer {
 public:
  Rasterizer();
  Rasterizer(const Rasterizer&) = delete;
  Rasterizer& operator=(const Rasterizer&) = delete;
  ~Rasterizer();

  /// The polygons that a figure covers, in its own units, each of which is `scale` pixels. A `stroke` above 0
  /// makes it a line of that width.
  Contours area_of(const Picture::Figure& figure, double stroke, double scale);

  /// @throws Error past `max_quads` or `max_texel_words`.
  void add(const Picture::Figure& figure, double stroke, Rgba color, const Affine& to_pixels, Easel& easel);

 private:
  class State;
  State& state();

  std::unique_ptr<State> state_;  ///< Made on first use.
};

}  // namespace toco
