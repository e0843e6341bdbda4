#include "graph-editor/time_views/states_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "graph-editor/time_views/colors.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor::time {
namespace {

using theme::px;

constexpr float label_share = 0.36F;

float label_width() {
  return std::floor((ImGui::GetWindowContentRegionMax().x - ImGui::GetWindowContentRegionMin().x) *
                    label_share);
}
float indent_of(const ValueRow& row) { return px(14) * static_cast<float>(row.place.steps.size()); }

/// The left column. True if it is clicked.
bool draw_label(const std::string& name, const ValueRow& row, bool unfolded, ImU32 color) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool clicked =
      ImGui::InvisibleButton("label", {std::max(1.0F, label_width()), ImGui::GetFrameHeight()});
  widgets::tooltip(fmt::format("{}: {}{}", row.place.path, row.is_event ? "event " : "", row.type));
  landmark(name + "/label", row.type);
  const float x = at.x + indent_of(row);
  if (row.parts > 0) {
    draw_icon(*ImGui::GetWindowDrawList(), unfolded ? Icon::Down : Icon::Right,
              {x + px(6), at.y + ImGui::GetFrameHeight() / 2},
              ImGui::IsItemHovered() ? theme::text : theme::dim_text);
  }
  widgets::draw_line({x + px(16), at.y + ImGui::GetStyle().FramePadding.y}, at.x + label_width() - px(4),
                     row.label, color);
  ImGui::SameLine(0, 0);
  return clicked;
}

/// A value that cannot be edited now. True if it is clicked.
bool draw_plain(const std::string& name, const std::string& text, ImU32 color, Face face) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool clicked = ImGui::InvisibleButton(
      "value", {std::max(1.0F, ImGui::GetContentRegionAvail().x), ImGui::GetFrameHeight()});
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  widgets::draw_line({at.x + padding.x, at.y + padding.y}, ImGui::GetItemRectMax().x, text, color, face);
  landmark(name, text);
  return clicked;
}

std::optional<std::string> choose_case(const std::string& name, const ValueRow& row, float width) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  if (ImGui::InvisibleButton("case", {width, ImGui::GetFrameHeight()})) ImGui::OpenPopup("cases");
  landmark(name, row.value);
  const ImVec2 max = ImGui::GetItemRectMax();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::GetWindowDrawList()->AddRectFilled(at, max, ImGui::IsItemHovered() ? theme::raised : theme::card,
                                            px(4));
  widgets::draw_line({at.x + padding.x, at.y + padding.y}, max.x - px(22), row.value, theme::text,
                     Face::Code);
  draw_icon(*ImGui::GetWindowDrawList(), Icon::Down, {max.x - px(12), (at.y + max.y) / 2}, theme::dim_text);
  if (!ImGui::IsPopupOpen("cases")) return std::nullopt;
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, px(300)});
  if (!ImGui::BeginPopup("cases")) return std::nullopt;
  std::optional<std::string> chosen;
  for (const std::string& option : row.cases) {
    widgets::Row line = widgets::row("case/" + option, "", option == row.value);
    line.add_text(option, theme::text, Face::Code);
    if (line.clicked) chosen = option;
  }
  if (chosen || widgets::pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

/// The editor for the row's type. Gives the new value as `parse_value` reads it.
std::optional<std::string> draw_editor(const std::string& name, const ValueRow& row, float width) {
  width = std::max(width, 1.0F);
  if (row.kind == TypeKind::Enum) return choose_case(name, row, width);
  if (row.kind == TypeKind::Bool) {
    bool value = row.value == "true";
    const bool clicked = ImGui::Checkbox("##value", &value);
    landmark(name, row.value);
    return clicked ? std::optional<std::string>(value ? "true" : "false") : std::nullopt;
  }
  // What is too long to show can still be replaced.
  return widgets::field(name, row.is_whole ? row.value : "",
                        {.hint = row.is_whole ? "" : row.value.c_str(), .width = width, .face = Face::Code});
}

}  // namespace

void StatesPanel::draw_input(const ValueRow& row) {
  const std::string name = "input/" + row.label;
  const auto send = [&](const std::string& text) {
    helm_->workspace().runner().travel(
        [port = row.label, text](Traveller& traveller) { traveller.send(port, text); });
  };
  draw_label(name, row, false, colors::port);
  const float room = ImGui::GetContentRegionAvail().x;
  if (!row.is_event) {
    if (const auto text = draw_editor(name, row, room)) send(*text);
    return;
  }
  ValueRow draft = row;
  std::string& value =
      events_.try_emplace(row.label + ": " + row.type, row.kind == TypeKind::Bool ? "true" : row.value)
          .first->second;
  draft.value = value;
  const float button = px(56);
  const float left = ImGui::GetCursorPosX();
  if (const auto text = draw_editor(name, draft, room - button - px(4))) value = *text;
  ImGui::SameLine(left + room - button);
  if (widgets::button(name + "/send", "Send", false, button)) send(value);
}

void StatesPanel::draw_state(const ValueRow& row, std::int32_t tick) {
  const std::string& path = row.place.path;
  const std::string name = "state/" + path;
  const bool unfolded = unfolded_.contains(path);
  const Branch* branch = helm_->branch();
  const bool edited = branch != nullptr && row.place.steps.empty() &&
                      std::ranges::count(branch->info.state_edits, StateEdit{tick, row.place.state}) > 0;
  if (draw_label(name, row, unfolded,
                 edited                    ? colors::state_edit
                 : row.place.steps.empty() ? theme::text
                                           : theme::dim_text) &&
      row.parts > 0 && unfolded_.erase(path) == 0) {
    unfolded_[path] = 0;
  }
  Runner& runner = helm_->workspace().runner();
  if (!row.has_value) {
    draw_plain(name, "starts on this tick", theme::dim_text, Face::Regular);
  } else if (helm_->mode() != Transport::Mode::Paused) {
    if (draw_plain(name, row.value, theme::text, Face::Code)) runner.set_paused(true);
  } else if (const auto text = draw_editor(name, row, ImGui::GetContentRegionAvail().x)) {
    runner.travel([tick, place = row.place, text = *text](Traveller& traveller) {
      traveller.edit_state(tick, place, text);
    });
  }
}

void StatesPanel::draw_pager(const ValueRow& row) {
  const std::string name = "state/" + row.place.path;
  std::int32_t& first = unfolded_[row.place.path];
  const std::int32_t last = row.parts - items_per_page;
  first = std::clamp(first, 0, last);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + indent_of(row) + px(24));
  if (widgets::icon_button(name + "/earlier", Icon::Up, "Earlier items", first > 0))
    first -= std::min(first, items_per_page);
  ImGui::SameLine(0, 0);
  if (widgets::icon_button(name + "/later", Icon::Down, "Later items", first < last))
    first += std::min(last - first, items_per_page);
  ImGui::SameLine(ImGui::GetWindowContentRegionMin().x + label_width());
  if (const auto typed =
          widgets::field(name + "/first", std::to_string(first), {.width = px(84), .face = Face::Code}))
    std::from_chars(typed->data(), typed->data() + typed->size(), first);
  widgets::tooltip("The first item to list");
  ImGui::SameLine(0, 0);
  draw_plain(name + "/count", fmt::format("of {}", row.parts), theme::dim_text, Face::Regular);
}

void StatesPanel::draw_states(const StateTable& table) {
  std::vector<std::pair<const ValueRow*, bool>> lines;
  for (const ValueRow& row : table.states) {
    lines.emplace_back(&row, false);
    if (row.kind == TypeKind::Array && row.parts > items_per_page && unfolded_.contains(row.place.path))
      lines.emplace_back(&row, true);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(lines.size()), ImGui::GetFrameHeightWithSpacing());
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const auto [row, is_pager] = lines[k];
      ImGui::PushID((row->place.path + (is_pager ? " pages" : "")).c_str());
      is_pager ? draw_pager(*row) : draw_state(*row, table.tick);
      ImGui::PopID();
    }
  }
}

void StatesPanel::draw() {
  const std::shared_ptr<const StateTable> table = helm_->workspace().runner().desk().states();
  if (table && table->states.empty() && table->inputs.empty()) {
    widgets::placeholder("This program has no states, and no inputs of its own.");
  } else if (table) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(2)});
    if (!table->inputs.empty()) widgets::section("Inputs for the next tick");
    for (const ValueRow& row : table->inputs) {
      ImGui::PushID(("in " + row.label).c_str());
      draw_input(row);
      ImGui::PopID();
    }
    const bool paused = helm_->mode() == Transport::Mode::Paused;
    widgets::section(paused ? fmt::format("At the start of tick {} · an edit starts a branch", table->tick)
                            : "States · pause to edit them");
    landmark("states/tick", std::to_string(table->tick));
    draw_states(*table);
    ImGui::PopStyleVar();
  }
  helm_->wishes.states = unfolded_;
}

}  // namespace toco::editor::time
