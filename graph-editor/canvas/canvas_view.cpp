#include "graph-editor/canvas/canvas_view.h"

#include <cmath>

#include "graph-editor/canvas/viewport.h"

namespace toco::editor {

struct CanvasView::Parts {
  Workspace& workspace;
  Viewport viewport;
};

CanvasView::CanvasView(Workspace& workspace) : parts_(std::make_unique<Parts>(workspace)) {}
CanvasView::~CanvasView() = default;

void CanvasView::draw() {
  Viewport& viewport = parts_->viewport;
  const Scene& scene = parts_->workspace.scene();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  if (room.x < 1 || room.y < 1) return;
  ImGui::InvisibleButton("canvas", room,
                         ImGuiButtonFlags_MouseButtonMiddle | ImGuiButtonFlags_MouseButtonRight);
  viewport.update(scene, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive()) viewport.pan(io.MouseDelta);
  if (ImGui::IsItemHovered() && io.MouseWheel != 0)
    viewport.zoom(std::pow(1.15F, io.MouseWheel), io.MousePos);
  const std::vector<StableId>& selection = parts_->workspace.selection;
  paint_scene(*ImGui::GetWindowDrawList(), scene, viewport.camera(),
              {.selected = {selection.begin(), selection.end()}});
}

void CanvasView::draw_socket_editor(const Box& /*box*/, const Socket& socket, float /*width*/) {
  ImGui::TextUnformatted(socket.text.c_str());
}

}  // namespace toco::editor
