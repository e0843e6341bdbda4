#include <algorithm>
#include <utility>

#include "graph-editor/canvas/popups.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

using Group = std::vector<std::string_view>;

/// Of these, the menu has those that are enabled.
const std::vector<Group> socket_groups{
    {"Type an expression…", "Add a node…", "Connect from…"},
    {"Detach the wire", "Show by name, or as a wire", "Add a reroute point", "Go to the source"},
    {"Add a row", "Remove the row", "Move the row up", "Move the row down"},
};
const std::vector<Group> card_groups{
    {"Enter the function", "Add a node after this one…", "Rename…", "Add a row", "Add a parameter…"},
    {"Cut", "Copy", "Duplicate", "Bypass"},
    {"Group into a function", "Ungroup", "Retype as a formula…", "Expand the formula to nodes",
     "Collapse to a formula"},
    {"Add a comment frame", "Align left", "Align top", "Distribute across", "Distribute down"},
    {"Delete", "Delete and reconnect"},
};
const std::vector<Group> backdrop_groups{{"Rename…", "Delete"}};

class ContextMenu : public Popup {
 public:
  ContextMenu(Stage& stage, ImVec2 corner)
      : Popup("menu", corner), stage_(stage), on_socket_(stage.focus.has_value()) {}

  bool draw() override {
    std::vector<const Action*> items;
    const Action* chosen = nullptr;
    for (const Group& group : stage_.backdrop ? backdrop_groups : on_socket_ ? socket_groups : card_groups) {
      bool divided = items.empty();
      for (const std::string_view title : group) {
        const Action& action = *std::ranges::find(stage_.actions, title, &Action::title);
        if (action.enabled && !action.enabled()) continue;
        if (!std::exchange(divided, true)) ImGui::Separator();
        if (draw_item(action, current_ == items.size())) chosen = &action;
        items.push_back(&action);
      }
    }
    if (const Box* box = stage_.current()) {
      for (const auto& extra : stage_.menu_extras) extra(*box, stage_.focused().socket);
    }
    if (items.empty()) return !stage_.menu_extras.empty();
    follow_keys(items.size());
    if (current_ && key_pressed(ImGuiKey_Enter)) chosen = items[*current_ % items.size()];
    if (chosen != nullptr) chosen->run();
    return chosen == nullptr;
  }

 private:
  static bool draw_item(const Action& action, bool current) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const std::string key = action.keys.empty() ? "" : action.keys.front();
    const ImVec2 size{px(290), ImGui::GetFontSize() + px(2)};
    const bool clicked =
        ImGui::Selectable(("  " + action.title).c_str(), current, ImGuiSelectableFlags_DontClosePopups, size);
    landmark("choice/" + action.title);
    ImGui::GetWindowDrawList()->AddText({at.x + size.x - ImGui::CalcTextSize(key.c_str()).x - px(6), at.y},
                                        theme::dim_text, key.c_str());
    return clicked;
  }

  void follow_keys(std::size_t count) {
    if (key_pressed(ImGuiKey_DownArrow, true)) current_ = (current_.value_or(count - 1) + 1) % count;
    if (key_pressed(ImGuiKey_UpArrow, true)) current_ = (current_.value_or(0) + count - 1) % count;
  }

  Stage& stage_;
  bool on_socket_;
  std::optional<std::size_t> current_;
};

}  // namespace

void open_context_menu(Stage& stage, ImVec2 corner) {
  stage.next_popup = std::make_unique<ContextMenu>(stage, corner);
}

}  // namespace toco::editor::canvas
