#pragma once

#include <vector>

#include "compiler/inspect/inspector.h"
#include "runtime/draw/picture.h"

namespace toco::editor::inspect {

/// A command that covers a place.
struct Picked {
  std::size_t item = 0;  ///< In `screen`.
  Vec2 min;              ///< With `max`, the box around it.
  Vec2 max;
  std::optional<Pixel> pixel;  ///< Of a shader, which is taken to have one for each unit of the canvas.
};

/// The commands that can be seen at a place of the canvas or within `reach` of it, from front to back.
std::vector<Picked> pick(const Picture& picture, Vec2 at, double reach);

}  // namespace toco::editor::inspect
