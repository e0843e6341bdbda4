#include "graph-editor/panels/actions_ui.h"

#include <SDL_scancode.h>
#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <utility>

#include "graph-editor/model/catalogue.h"
#include "graph-editor/ui/imgui_versions.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

constexpr std::array menus{"File", "Edit",  "Select", "Node", "Socket", "Arrange",
                           "View", "Mouse", "Game",   "Time", "Debug",  "Help"};

bool can_run(const Action& action) { return action.run && (!action.enabled || action.enabled()); }

/// Draws each as a key cap, from the row's right end.
void add_keys(widgets::Row& row, const std::vector<std::string>& keys, std::size_t most) {
  for (std::size_t i = std::min(keys.size(), most); i-- > 0;) {
    const float left = row.right - widgets::text_width(keys[i]) - px(10);
    if (i > 0 && left < row.text.x + px(190)) continue;
    ImGui::GetWindowDrawList()->AddRectFilled({left, row.text.y - px(1)},
                                              {row.right, row.text.y + ImGui::GetFontSize() + px(1)},
                                              IM_COL32(0xff, 0xff, 0xff, 0x12), px(4));
    widgets::draw_line({left + px(5), row.text.y}, row.right, keys[i], IM_COL32(0xb8, 0xbf, 0xcc, 0xff));
    row.right = left - px(4);
  }
}

std::vector<const Action*> matching(const Actions& actions, const std::string& query) {
  std::vector<std::pair<int, const Action*>> scored;
  for (const Action& action : actions) {
    if (!can_run(action)) continue;
    constexpr int menu_penalty = 1000;
    if (const auto score = query.empty() ? 0 : fuzzy_score(query, action.title)) {
      scored.emplace_back(-*score, &action);
    } else if (const auto with_menu = fuzzy_score(query, action.menu + " " + action.title)) {
      scored.emplace_back(menu_penalty - *with_menu, &action);
    }
  }
  std::ranges::sort(scored);
  std::vector<const Action*> best;
  for (const auto& entry : scored) best.push_back(entry.second);
  return best;
}

const Action* draw_menu(const Actions& actions, std::string_view menu) {
  const Action* chosen = nullptr;
  bool first = true;
  for (const Action& action : actions) {
    if (action.menu != menu || !action.run) continue;
    if (!std::exchange(first, false) && action.starts_group) ImGui::Separator();
    if (ImGui::MenuItem(action.title.c_str(), action.keys.empty() ? nullptr : action.keys[0].c_str(),
                        action.checked && action.checked(), can_run(action))) {
      chosen = &action;
    }
    landmark(fmt::format("menu/{}/{}", menu, action.title));
  }
  if (widgets::pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return chosen;
}

}  // namespace

const Action* action_for(const Actions& actions, const Keystroke& key, bool game_has_keyboard) {
  ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) || ImGui::IsAnyMouseDown()) return nullptr;
  if (game_has_keyboard && !key.ctrl && !key.is_function_key()) return nullptr;
  const bool steps = key.scancode == SDL_SCANCODE_F2 || key.scancode == SDL_SCANCODE_F3;
  if (key.repeat && key.is_function_key() && !steps) return nullptr;
  const bool typing = ImGui::GetInputTextState(ImGui::GetActiveID()) != nullptr && ImGui::GetActiveID() != 0;
  for (const Action& action : actions) {
    if (typing && !action.while_typing) continue;
    // A card that is still selected does not take the keys of time from a player.
    if (game_has_keyboard && !key.ctrl && (action.menu == "Node" || action.menu == "Select")) continue;
    if (std::ranges::none_of(action.keys, [&](const std::string& chord) { return key.presses(chord); }))
      continue;
    if (!can_run(action) || (key.repeat && action.checked)) continue;
    if (typing) ImGui::ClearActiveID();
    if (io.KeysDown[key.scancode]) imgui_versions::time_down(key.scancode) = FLT_MIN;
    io.ClearInputCharacters();
    ImGui::NavMoveRequestCancel();
    return &action;
  }
  return nullptr;
}

const Action* draw_menus(const Actions& actions) {
  const Action* chosen = nullptr;
  for (const char* menu : menus) {
    if (std::ranges::none_of(actions,
                             [&](const Action& action) { return action.menu == menu && action.run; }))
      continue;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    landmark(fmt::format("menu/{}", menu), at,
             {at.x + widgets::text_width(menu), at.y + ImGui::GetFrameHeight()});
    if (!ImGui::BeginMenu(menu)) continue;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(14), px(6)});
    chosen = draw_menu(actions, menu);
    ImGui::PopStyleVar();
    ImGui::EndMenu();
  }
  return chosen;
}

const Action* CommandPalette::draw(const Actions& actions) {
  if (std::exchange(opening_, false)) {
    ImGui::OpenPopup("palette");
    *this = {};
  }
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, std::min(px(72), screen.y / 10)}, ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({std::min(px(540), screen.x - px(16)), std::min(px(384), screen.y * 0.8F)});
  if (!ImGui::BeginPopup("palette", ImGuiWindowFlags_NoMove)) return nullptr;
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) imgui_versions::focus_next();
  const std::string before = query_;
  widgets::input("palette/query", query_, "Type a command");
  if (query_ != before) choice_ = 0;
  const std::vector<const Action*> found = matching(actions, query_);
  const bool moved = widgets::steer(choice_, static_cast<int>(found.size())) || query_ != before;
  const Action* chosen = widgets::enter_pressed() && !found.empty() ? found[choice_] : nullptr;

  ImGui::BeginChild("found");
  if (found.empty()) widgets::placeholder("No command matches");
  for (const Action* action : found) {
    const bool current = action == found[choice_];
    widgets::Row row = widgets::row("palette/" + action->title, current ? "chosen" : "", current, px(26));
    if (current && moved) ImGui::ScrollToItem(ImGuiScrollFlags_KeepVisibleEdgeY);
    row.text.y += px(1);
    add_keys(row, action->keys, 2);
    row.add_text(action->title, theme::text);
    row.add_text(action->menu, theme::faded(theme::dim_text, 0.7F));
    if (row.hovered && ImGui::IsItemDeactivated()) chosen = action;
  }
  ImGui::EndChild();
  if (chosen != nullptr || widgets::pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

void KeySheet::draw(const Actions& actions) {
  const bool opened = std::exchange(opening_, false);
  if (opened) ImGui::OpenPopup("keys");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 size{std::min(px(1320), screen.x - px(32)), screen.y - px(64)};
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({size.x, 0}, size);
  if (!ImGui::BeginPopup("keys", ImGuiWindowFlags_NoMove)) return;
  ImGui::SetCursorPos({px(18), px(16)});
  widgets::title("Keys and gestures", 18);
  landmark("keys");

  // A null action stands for the heading of the one after it.
  std::vector<const Action*> lines;
  for (const char* menu : menus) {
    bool first = true;
    for (const Action& action : actions) {
      if (action.menu != menu || action.keys.empty()) continue;
      if (std::exchange(first, false)) lines.push_back(nullptr);
      lines.push_back(&action);
    }
  }
  const auto columns = static_cast<std::size_t>(std::max(1.0F, size.x / px(370)));
  const std::size_t rows = (lines.size() + columns - 1) / columns;
  ImGui::Columns(static_cast<int>(columns), nullptr, false);
  for (std::size_t i = 0, in_column = 0; i < lines.size(); ++i, ++in_column) {
    if (in_column + (lines[i] == nullptr ? 1 : 0) >= rows &&
        ImGui::GetColumnIndex() + 1 < ImGui::GetColumnsCount()) {
      ImGui::NextColumn();
      in_column = 0;
    }
    if (lines[i] == nullptr) {
      const std::string& menu = lines[i + 1]->menu;
      widgets::row("keys/menu/" + menu, "", false).add_text(menu, theme::accent, Face::Bold);
      continue;
    }
    widgets::Row row =
        widgets::row("keys/" + lines[i]->title, fmt::format("{}", fmt::join(lines[i]->keys, ", ")), false);
    widgets::tooltip(fmt::format("{}: {}", lines[i]->title, fmt::join(lines[i]->keys, ", ")));
    add_keys(row, lines[i]->keys, lines[i]->keys.size());
    row.add_text(lines[i]->title, theme::text);
  }
  ImGui::Columns();
  ImGui::Spacing();
  if (widgets::pressed(ImGuiKey_Escape) || (!opened && imgui_versions::time_down(SDL_SCANCODE_F1) == 0))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace toco::editor
