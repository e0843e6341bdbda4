#include "graph-editor/panels/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

constexpr float header_points = 30;
constexpr float strip_points = 132;
constexpr float smallest_points = 70;

std::string shown_key(const std::string& name) { return "layout.shown." + name; }
std::string front_key(const std::string& name) { return "layout.front." + name; }

/// Gives where the pointer holds it, while it does.
std::optional<float> splitter(const std::string& name, ImVec2 min, ImVec2 max, bool upright) {
  const ImVec2 reach = upright ? ImVec2(px(3), 0) : ImVec2(0, px(3));
  const ImVec2 size{std::max(1.0F, max.x - min.x + 2 * reach.x), std::max(1.0F, max.y - min.y + 2 * reach.y)};
  ImGui::SetNextWindowPos({min.x - reach.x, min.y - reach.y});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name.c_str(), nullptr, widgets::fixed_window | ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar(3);
  ImGui::InvisibleButton("grip", size);
  landmark(name);
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  const bool dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1);
  if (lit) ImGui::SetMouseCursor(upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetWindowDrawList()->AddRectFilled(min, max, lit ? theme::accent : theme::seam);
  ImGui::End();
  if (!dragged) return std::nullopt;
  return upright ? ImGui::GetMousePos().x : ImGui::GetMousePos().y;
}

}  // namespace

Layout::Layout(Settings& settings, std::vector<Panel> panels)
    : settings_(&settings), panels_(std::move(panels)) {}

const Panel& Layout::named(const std::string& name) const {
  return *std::ranges::find(panels_, name, &Panel::name);
}

bool Layout::shown(const Panel& panel) const {
  return settings_->flag(shown_key(panel.name), panel.shown_at_first);
}

const Panel* Layout::front(Dock dock) const {
  const Panel* best = nullptr;
  for (const Panel& panel : panels_) {
    if (panel.dock != dock || !shown(panel)) continue;
    if (best == nullptr || settings_->flag(front_key(panel.name), false)) best = &panel;
  }
  return best;
}

bool Layout::in_view(const std::string& name) const {
  const Panel& panel = named(name);
  return front(panel.dock) == &panel && maximised_.value_or(panel.dock) == panel.dock;
}

void Layout::show(const std::string& name) {
  const Dock dock = named(name).dock;
  if (maximised_ != dock) maximised_.reset();
  settings_->set_flag(shown_key(name), true);
  for (const Panel& panel : panels_) {
    if (panel.dock == dock) settings_->set_flag(front_key(panel.name), panel.name == name);
  }
}

void Layout::toggle(const std::string& name) {
  if (!in_view(name)) return show(name);
  settings_->set_flag(shown_key(name), false);
  maximised_.reset();
}

void Layout::toggle_maximised(const std::string& name) {
  show(name);
  maximised_ = maximised_ ? std::nullopt : std::optional(named(name).dock);
}

void Layout::reset() {
  settings_->reset("layout.");
  maximised_.reset();
}

// Takes a strip off one edge of `rest`. Until the user sets its size, that is `usual` pixels.
Layout::Area Layout::split(Area& rest, Edge edge, const std::string& name, float usual, float largest_part) {
  const bool upright = edge == Edge::Left || edge == Edge::Right;
  const bool leading = edge == Edge::Left || edge == Edge::Top;
  float ImVec2::* const axis = upright ? &ImVec2::x : &ImVec2::y;
  const float most = std::max(1.0F, (rest.max.*axis - rest.min.*axis) * largest_part);
  const auto fitting = [&](float pixels) {
    return std::floor(std::min(std::max(pixels, px(smallest_points)), most));
  };
  const std::string key = "layout.size." + name;
  const float size = fitting(px(settings_->number(key, usual / theme::scale(), 1, 1e4)));

  const Area whole = rest;
  Area part = rest;
  Area seam = rest;
  seam.min.*axis = leading ? rest.min.*axis + size : rest.max.*axis - size - px(1);
  seam.max.*axis = seam.min.*axis + px(1);
  (leading ? part : rest).max.*axis = seam.min.*axis;
  (leading ? rest : part).min.*axis = seam.max.*axis;
  if (const auto held = splitter("splitter/" + name, seam.min, seam.max, upright)) {
    settings_->set(key,
                   fitting(leading ? *held - whole.min.*axis : whole.max.*axis - *held) / theme::scale());
  }
  return part;
}

void Layout::draw(ImVec2 min, ImVec2 max, const std::function<void()>& draw_canvas) {
  Area rest{min, max};
  const float width = max.x - min.x;
  const float height = max.y - min.y;
  if (front(Dock::Strip) != nullptr) {
    draw_dock(Dock::Strip,
              split(rest, Edge::Bottom, "strip", std::min(px(strip_points), height * 0.22F), 0.6F));
  }
  if (maximised_) return draw_dock(*maximised_, rest);

  const auto has = [&](Dock dock) { return front(dock) != nullptr; };
  if (has(Dock::TopRight) || has(Dock::BottomRight)) {
    Area column = split(rest, Edge::Right, "right", std::min(px(420), width * 0.28F), 0.7F);
    if (has(Dock::TopRight) && has(Dock::BottomRight)) {
      const float usual =
          std::min((column.max.x - column.min.x) * 9 / 16 + px(header_points + 90), height * 0.45F);
      draw_dock(Dock::TopRight, split(column, Edge::Top, "game", usual, 0.85F));
    }
    draw_dock(has(Dock::BottomRight) ? Dock::BottomRight : Dock::TopRight, column);
  }
  if (has(Dock::Left))
    draw_dock(Dock::Left, split(rest, Edge::Left, "left", std::min(px(210), width * 0.18F), 0.45F));
  if (has(Dock::Bottom)) {
    draw_dock(Dock::Bottom, split(rest, Edge::Bottom, "bottom", std::min(px(136), height * 0.18F), 0.75F));
  }
  if (has(Dock::Beside)) {
    draw_dock(Dock::Beside, split(rest, Edge::Right, "beside", (rest.max.x - rest.min.x) / 2, 0.85F));
  }
  // Last, so that a field which a click on the canvas leaves still belongs to the old selection.
  widgets::begin_area("canvas", rest.min, rest.max,
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNavInputs);
  landmark("panel/Canvas", rest.min, rest.max);
  draw_canvas();
  ImGui::End();
}

void Layout::draw_tab(const Panel& panel, float width, bool in_front, bool alone) {
  const std::string badge = panel.badge ? panel.badge() : "";
  const float label_width = widgets::text_width(panel.name, Face::Bold);
  ImGui::SetCursorPosY(0);
  if (ImGui::InvisibleButton(panel.name.c_str(), {width, px(header_points)})) show(panel.name);
  landmark("tab/" + panel.name, badge);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  const ImVec2 at{min.x + px(10), min.y + px(6)};
  const bool lit = in_front || ImGui::IsItemHovered();
  widgets::draw_line(at, max.x, panel.name, lit ? theme::text : theme::dim_text, Face::Bold);
  widgets::draw_line({at.x + label_width + px(6), at.y}, max.x, badge, theme::warning);
  if (in_front && !alone) {
    ImGui::GetWindowDrawList()->AddRectFilled({at.x, max.y - px(2)}, {max.x - px(10), max.y}, theme::accent);
  }
  ImGui::SameLine(0, 0);
}

void Layout::draw_header(const Panel& panel) {
  const auto is_tab = [&](const Panel& other) { return other.dock == panel.dock && shown(other); };
  const auto width_of = [](const Panel& tab) {
    const std::string badge = tab.badge ? tab.badge() : "";
    return widgets::text_width(tab.name, Face::Bold) + px(20) +
           (badge.empty() ? 0 : widgets::text_width(badge) + px(6));
  };
  const float side = ImGui::GetFrameHeight();
  const float top = std::floor((px(header_points) - side) / 2);
  const float buttons = ImGui::GetWindowWidth() - 2 * side - px(4);
  float wanted = 0;
  for (const Panel& other : panels_) wanted += is_tab(other) ? width_of(other) : 0;
  const float squeeze = std::clamp(buttons / wanted, 0.1F, 1.0F);
  for (const Panel& other : panels_) {
    if (is_tab(other))
      draw_tab(other, std::floor(width_of(other) * squeeze), &other == &panel,
               std::ranges::count_if(panels_, is_tab) == 1);
  }
  if (panel.tools) {
    const ImVec2 corner = ImGui::GetWindowPos();
    ImGui::PushClipRect(corner, {corner.x + buttons, corner.y + px(header_points)}, true);
    ImGui::SetCursorPos({ImGui::GetCursorPosX() + px(4), top});
    ImGui::BeginGroup();
    panel.tools();
    ImGui::EndGroup();
    ImGui::PopClipRect();
  }
  ImGui::SetCursorPos({buttons, top});
  if (widgets::icon_button("maximise/" + panel.name, maximised_ ? Icon::Restore : Icon::Maximise,
                           maximised_ ? "Back to the layout" : "Fill the window")) {
    toggle_maximised(panel.name);
  }
  ImGui::SetCursorPos({buttons + side, top});
  if (widgets::icon_button("hide/" + panel.name, Icon::Close, fmt::format("Hide ({})", panel.key)))
    toggle(panel.name);
  ImGui::SetCursorPos({0, px(header_points)});
}

void Layout::draw_dock(Dock dock, const Area& area) {
  const Panel* panel = front(dock);
  if (panel == nullptr) return;
  widgets::begin_area(fmt::format("dock {}", static_cast<int>(dock)), area.min, area.max);
  landmark("panel/" + panel->name, area.min, area.max);
  if (dock != Dock::Strip) draw_header(*panel);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(4)});
  ImGui::BeginChild(panel->name.c_str(), {}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleVar();
  panel->draw();
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace toco::editor
