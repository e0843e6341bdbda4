// A scene as ImGui's triangles. It reads no input.
#pragma once

#include <imgui.h>

#include <map>
#include <optional>
#include <unordered_set>

#include "graph-editor/model/scene.h"

namespace toco::editor {

struct Camera {
  ImVec2 view_min;  ///< With `view_max`, the canvas's part of the window, in pixels.
  ImVec2 view_max;
  Spot origin;     ///< What is at `view_min`.
  float zoom = 1;  ///< Pixels to a canvas unit, the display's scale included.

  [[nodiscard]] ImVec2 to_screen(Spot at) const {
    return {view_min.x + (at.x - origin.x) * zoom, view_min.y + (at.y - origin.y) * zoom};
  }
  [[nodiscard]] Spot to_canvas(ImVec2 pixel) const {
    return {origin.x + (pixel.x - view_min.x) / zoom, origin.y + (pixel.y - view_min.y) / zoom};
  }
  [[nodiscard]] Rect visible() const { return {origin, to_canvas(view_max)}; }
};

/// What stands out in this frame.
struct Emphasis {
  std::unordered_set<StableId> selected;
  std::optional<StableId> hovered;
  std::optional<Rect> hovered_part;  ///< The box of an inline editor or a number.
  std::optional<Spot> hovered_pin;
  std::optional<Spot> focused_pin;          ///< The keyboard's.
  std::optional<std::size_t> hovered_link;  ///< Or the one that a card is about to be dropped on.
  std::unordered_set<std::size_t> hidden_links;
  std::map<std::size_t, float> link_glow;  ///< From -1, faded out, to 1, white.
  std::optional<std::size_t> selected_backdrop;
  std::map<StableId, double> dragged_numbers;  ///< Shown in place of those literals.
};

/// Draws the grid, comment frames, wires and cards. Its time follows what is in view, and it draws less of
/// each card as they get smaller.
void paint_scene(ImDrawList& list, const Scene& scene, const Camera& camera, const Emphasis& emphasis);

/// A wire that is being dragged.
void paint_loose_wire(ImDrawList& list, const Camera& camera, Spot from, Spot to, const WireLook& look);

/// Draws the whole scene small between `min` and `max`, with the part in view, and gives the camera of that.
Camera paint_minimap(ImDrawList& list, const Scene& scene, const Camera& camera, ImVec2 min, ImVec2 max);

ImU32 color_of(Tint tint);

}  // namespace toco::editor
