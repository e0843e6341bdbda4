#pragma once

#include <optional>

#include "graph-editor/inspect/pick.h"
#include "graph-editor/inspect_views/inspection.h"

namespace toco::editor::inspect {

/// Turns a click on the game's picture into the question of what drew that.
class Picker {
 public:
  explicit Picker(Inspection& inspection) : inspection_(&inspection) {}

  /// The picture must be the last ImGui item. True if the mouse is for picking, and not for the game.
  bool follow_mouse();
  void draw_button();

  bool armed = false;  ///< The next click picks, even while the game runs.

 private:
  void click(const Picture& picture, Vec2 at, double reach);

  Inspection* inspection_;
  std::optional<Picked> picked_;
  std::int32_t picked_at_ = 0;  ///< The `RunStatus::tick` of its picture.
};

}  // namespace toco::editor::inspect
