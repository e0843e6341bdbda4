#include "graph-editor/inspect_views/watch_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "graph-editor/paint/paint_scene.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::inspect {
namespace {

bool is_paused(const Inspection& inspection) {
  return inspection.workspace.status().mode == Transport::Mode::Paused;
}

bool menu_item(const std::string& title) {
  const bool clicked =
      ImGui::Selectable(("  " + title).c_str(), false, 0, {px(290), ImGui::GetFontSize() + px(2)});
  landmark("choice/" + title);
  return clicked;
}

/// An array's line says only its size, since its preview has the rest.
std::pair<std::string, ImU32> headline_of(const Inspection& inspection, const Answer& answer) {
  auto line = summary_of(answer, is_paused(inspection));
  const Reading* reading = answer.reading.get();
  if (reading != nullptr && !reading->leaves.empty() && reading->type->kind == TypeKind::Array)
    line.first = short_text(*reading->type, reading->leaves.data());
  return line;
}

void draw_watch(Inspection& inspection, Previews& previews, const Probe& wire, bool pinned) {
  const std::string title = inspection.name_of(wire);
  const std::string name = pinned ? "watch/" + title : "selected";
  const float side = ImGui::GetFrameHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(px(40), ImGui::GetContentRegionAvail().x);
  const Answer& answer = inspection.value(wire);
  const auto [value, color] = headline_of(inspection, answer);
  ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + width, corner.y + side}, theme::card, px(4));
  widgets::Row row = widgets::row(name, answer.current ? value : "", false, 0, side);
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
  widgets::tooltip(value);
  bool& folded_flag = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("folded"));
  const bool on_arrow = ImGui::GetMousePos().x < corner.x + px(26);
  const bool folded = folded_flag = folded_flag != (row.clicked && on_arrow);
  if (row.clicked && !on_arrow) inspection.show({wire.node, {}, wire.focus});
  row.text.x -= px(3);
  row.add_icon(folded ? Icon::Right : Icon::Down, theme::dim_text);
  const bool typed = answer.reading && answer.reading->type != nullptr;
  const float right = std::exchange(row.right, row.text.x + width * 0.45F);
  row.add_text(title, typed ? color_of(tint_of(*answer.reading->type)) : theme::text, Face::Bold);
  row.right = right;
  if (pinned) row.add_text(inspection.whereabouts({wire.node, {}, wire.focus}), theme::dim_text);
  row.add_text(value, color, Face::Code);

  ImGui::SetCursorScreenPos({corner.x + width - side, corner.y});
  if (widgets::icon_button(name + (pinned ? "/remove" : "/pin"), pinned ? Icon::Close : Icon::Plus,
                           pinned ? "Stop watching" : "Keep watching this (W)"))
    toggle(inspection.pins.watches, wire);
  if (ImGui::BeginPopup("menu")) {
    draw_wire_menu(inspection, wire);
    ImGui::EndPopup();
  }
  if (!folded) previews.draw(name, wire, width, true);
  ImGui::Dummy({0, px(2)});
}

}  // namespace

void draw_watches(Inspection& inspection, Previews& previews) {
  const std::vector<Probe> watches = inspection.pins.watches;
  const std::optional<Probe> selected = inspection.selected();
  if (watches.empty() && !selected)
    return widgets::placeholder("Select a card to see its value here, and press W to keep watching it.");
  for (const Probe& wire : watches) {
    ImGui::PushID(fmt::format("{} {} {}", static_cast<std::uint64_t>(wire.node.id), wire.out,
                              std::ranges::count(watches.data(), &wire, wire.node, &Probe::node))
                      .c_str());
    draw_watch(inspection, previews, wire, true);
    ImGui::PopID();
  }
  if (!selected || has(watches, *selected)) return;
  widgets::section("SELECTED");
  draw_watch(inspection, previews, *selected, false);
}

void draw_watch_tools(const Inspection& inspection) {
  const Answers& answers = *inspection.findings.answers;
  if (!answers.tick || !is_paused(inspection)) return;
  const ImVec2 at = ImGui::GetCursorScreenPos();
  widgets::draw_line(
      {at.x, at.y + ImGui::GetStyle().FramePadding.y}, ImGui::GetWindowDrawList()->GetClipRectMax().x,
      fmt::format("tick {}{}", *answers.tick, answers.earlier_program ? ", earlier program" : ""),
      answers.earlier_program ? theme::warning : theme::dim_text);
}

void draw_value_tooltip(Inspection& inspection, Previews& previews, const Probe& wire, bool with_name) {
  const Answer& answer = inspection.value(wire);
  if (answer.reading ? answer.reading->status == Reading::Status::None : answer.failure.empty()) return;
  const auto [value, color] = headline_of(inspection, answer);
  const float width = px(380);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
  ImGui::PushFont(theme::font(Face::Code));
  const std::string line = with_name ? inspection.name_of(wire) + " = " + value : "= " + value;
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(line.data(), line.data() + line.size());
  ImGui::PopStyleColor();
  ImGui::PopFont();
  ImGui::PopTextWrapPos();
  landmark("hover", value);
  if (answer.reading && answer.reading->type != nullptr && answer.reading->type->kind == TypeKind::Record)
    ImGui::Dummy({width, 0});
  previews.draw("hover", wire, width, false);
  ImGui::EndTooltip();
}

void draw_wire_menu(Inspection& inspection, const Probe& wire) {
  Pins& pins = inspection.pins;
  if (menu_item(has(pins.watches, wire) ? "Stop watching" : "Watch")) {
    toggle(pins.watches, wire);
    inspection.show_panel("Watches");
  }
  if (menu_item("Why is this absent?")) inspection.ask({.probe = wire});
  if (menu_item("When did this last change?")) inspection.search({.probe = wire});
  if (menu_item(has(pins.breakpoints, wire) ? "Remove the breakpoint" : "Break when this fires"))
    toggle(pins.breakpoints, wire);
}

}  // namespace toco::editor::inspect
