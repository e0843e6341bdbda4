#pragma once

#include <functional>
#include <memory>

#include "graph-editor/canvas/hit.h"
#include "graph-editor/paint/paint_scene.h"
#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// The canvas, with its breadcrumbs, minimap, popups and gestures.
class CanvasView {
 public:
  /// Adds its actions to `workspace`, which must outlive it.
  explicit CanvasView(Workspace& workspace);
  ~CanvasView();
  CanvasView(const CanvasView&) = delete;
  CanvasView& operator=(const CanvasView&) = delete;

  /// Fills the current ImGui window.
  void draw();
  /// Draws a socket's editor as an ImGui item of that width, for the inspector.
  void draw_socket_editor(const Box& box, const Socket& socket, float width);

  /// Adds cards as pasting that text does.
  void add_text(std::string title, std::string text);

  /// These hold from `draw` to the end of the frame.
  [[nodiscard]] const Camera& camera() const;
  [[nodiscard]] const canvas::Hit& hovered() const;
  /// Has `paint` called in each frame, over the scene and under the minimap, clipped to the canvas.
  void add_overlay(std::function<void(ImDrawList&, const Camera&)> paint);
  /// Has `add` called in each frame, before the scene is painted.
  void add_emphasis(std::function<void(Emphasis&)> add);
  /// Has `items` called at the end of the context menu of a card, or of a socket if that is not null.
  void add_menu_items(std::function<void(const Box&, const Socket*)> items);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
