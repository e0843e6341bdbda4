#pragma once

#include <memory>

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

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace toco::editor
