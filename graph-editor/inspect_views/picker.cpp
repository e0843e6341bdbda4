#include "graph-editor/inspect_views/picker.h"

#include <algorithm>

#include "graph-editor/ui/landmarks.h"

namespace toco::editor::inspect {

void Picker::click(const Picture& picture, Vec2 at, double reach) {
  const std::int32_t now = inspection_->workspace.status().tick;
  const std::vector<Picked> found = pick(picture, at, reach);
  if (found.empty()) {
    picked_.reset();
    return inspection_->workspace.tell("Only the background is there.");
  }
  // Another click on the same thing takes what is behind it.
  auto chosen =
      picked_ && picked_at_ == now ? std::ranges::find(found, picked_->item, &Picked::item) : found.end();
  if (chosen == found.end() || ++chosen == found.end()) chosen = found.begin();
  picked_ = *chosen;
  picked_at_ = now;
  armed = false;
  if (inspection_->workspace.status().mode != Transport::Mode::Paused) inspection_->go_to(now - 1);
  inspection_->ask(
      {.kind = Inquiry::Kind::Drawing, .command = picked_->item, .pixel = picked_->pixel, .tick = now - 1});
}

bool Picker::follow_mouse() {
  const RunStatus& status = inspection_->workspace.status();
  const ImGuiIO& io = ImGui::GetIO();
  // Many window managers keep Alt and a click for themselves.
  const bool picking =
      armed || io.KeyAlt || (io.KeyCtrl && io.KeyShift) || status.mode == Transport::Mode::Paused;
  if (inspection_->topic != Inspection::Topic::Drawing) picked_.reset();
  if (!status.picture) return false;
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  const double scale = (max.x - min.x) / status.picture->canvas.x;
  const bool taken = picking && ImGui::IsItemHovered() && !ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  if (taken) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (taken && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    click(*status.picture,
          Vec2{ImGui::GetMousePos().x + 0.5 - min.x, ImGui::GetMousePos().y + 0.5 - min.y} * (1 / scale),
          px(2) / scale);
  if (picked_ && picked_at_ == status.tick) {
    const auto pixel = [&](Vec2 at, float out) {
      return ImVec2(std::clamp(min.x + static_cast<float>(at.x * scale) + out, min.x + 1,
                               std::max(min.x + 1, max.x - 1)),
                    std::clamp(min.y + static_cast<float>(at.y * scale) + out, min.y + 1,
                               std::max(min.y + 1, max.y - 1)));
    };
    ImGui::GetWindowDrawList()->AddRect(pixel(picked_->min, -px(3)), pixel(picked_->max, px(3)),
                                        theme::selected, px(2), 0, 1.5F * theme::scale());
    landmark("picked", pixel(picked_->min, 0), pixel(picked_->max, 0), std::to_string(picked_->item));
  }
  return taken;
}

void Picker::draw_button() {
  if (!inspection_->workspace.status().picture) return;
  armed =
      armed != widgets::icon_button(
                   "game/pick", Icon::Search,
                   "Find the node that drew something (Alt+click, Ctrl+Shift+click, or click while paused)",
                   true, armed);
  ImGui::SameLine(0, px(6));
}

}  // namespace toco::editor::inspect
