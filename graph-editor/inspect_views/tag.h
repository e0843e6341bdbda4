// The small labels that the debugger puts on the canvas.
#pragma once

#include <string>
#include <vector>

#include "graph-editor/paint/brush.h"

namespace toco::editor::inspect {

/// In canvas units. A tag fits into the gap between two cards.
inline constexpr float tag_height = 16;

struct Tag {
  std::string text;
  ImU32 color = 0;
  float glow = 0;  ///< From 0 to 1, where it is filled with its colour.
  std::optional<ImU32> swatch;

  [[nodiscard]] float width() const;
  /// Cuts the text short.
  void fit(float room);
  void paint(const Brush& brush, const Rect& rect) const;
};

/// The place of that width just above a card, from its left edge on.
Rect above(const Box& box, float left, float width);

/// None if they are too small or too many to be read.
std::vector<const Box*> legible_boxes(const Scene& scene, const Camera& camera);

/// Whether the pointer is on that part of the canvas, with no button down.
bool is_pointed_at(const Camera& camera, const Rect& rect);

/// A landmark, if they are wanted.
void mark(const Camera& camera, const std::string& name, const Rect& rect, std::string_view text);

}  // namespace toco::editor::inspect
