#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "graph-editor/panels/layout.h"

namespace toco::editor {

class CanvasView;
class GamePanel;
class Textures;
class Workspace;

/// All that the editor shows of a running program's values: on the canvas, over the game and in panels.
class DebugView {
 public:
  /// All must outlive it. `show_panel` brings the panel of that name to the front.
  DebugView(Workspace& workspace, CanvasView& canvas, GamePanel& game, Settings& settings, Textures& textures,
            std::function<void()> wake, std::function<void(const std::string&)> show_panel);
  ~DebugView();
  DebugView(const DebugView&) = delete;
  DebugView& operator=(const DebugView&) = delete;

  /// Adds its own to these.
  std::vector<Panel> with_panels(std::vector<Panel> panels);
  /// For the start of the Game panel's tools.
  void draw_pick_button();

  /// These go around the drawing of the canvas and the panels.
  void begin_frame();
  void end_frame();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
