#include "graph-editor/inspect_views/debug_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "graph-editor/inspect/node_text.h"
#include "graph-editor/ui/imgui_versions.h"

namespace toco::editor::inspect {
namespace {

using Topic = Inspection::Topic;

constexpr float indent = 22;

/// Puts the cursor at the right end of the row that started at `corner`, with room for so many pixels.
void move_to_end(ImVec2 corner, float row_width, float room) {
  ImGui::SetCursorScreenPos({corner.x + row_width - room, corner.y});
}

/// A row with a cross at its end. True if that is clicked.
bool close_button(const std::string& name, ImVec2 corner, float width, std::string_view tip) {
  move_to_end(corner, width, ImGui::GetFrameHeight());
  const bool clicked = widgets::icon_button(name, Icon::Close, tip);
  ImGui::SetCursorScreenPos({corner.x, corner.y + widgets::row_height()});
  return clicked;
}

}  // namespace

bool DebugPanel::headline(Icon icon, ImU32 color, const std::string& text, const std::string& button) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float button_room = button.empty() ? 0 : widgets::text_width(button) + px(30);
  widgets::Row row = widgets::row("debug/answer", text, false, 0, ImGui::GetFrameHeight() + button_room);
  widgets::tooltip(text);
  row.add_icon(icon, color);
  add_marked(row, text);
  move_to_end(corner, width, ImGui::GetFrameHeight() + button_room);
  const bool clicked = !button.empty() && widgets::button("debug/" + button, button);
  closing_ = close_button("debug/close", corner, width, "Dismiss");
  return clicked;
}

void DebugPanel::draw_absence() {
  Inspection& inspection = *inspection_;
  const std::string name = inspection.name_of(inspection.inquiry->probe);
  const Verdict* verdict = inspection.verdict();
  if (verdict == nullptr)
    return static_cast<void>(headline(Icon::Dot, theme::accent, fmt::format("Looking at `{}`…", name)));
  const std::string state = !verdict->failure.empty() ? "cannot be explained: " + verdict->failure
                            : verdict->status == Reading::Status::Present ? "is present"
                            : verdict->status == Reading::Status::None    ? "has no value here"
                            : verdict->gates.empty()                      ? "is absent"
                                                                          : "is absent, because:";
  headline(Icon::Search, theme::accent,
           fmt::format("On tick {}, `{}` {}", inspection.findings.answers->tick.value_or(0), name, state));
  Workspace& workspace = inspection.workspace;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(verdict->gates.size()), widgets::row_height());
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const auto& [site, decisive] = verdict->gates[k];
      const std::string text = workspace.find(site.node) == nullptr
                                   ? "a gate that is gone was closed"
                                   : gate_text(workspace.revision().project[site.node.module].graph,
                                               *workspace.cards(site.node.module).index_of(site.node.id));
      widgets::Row row = widgets::row(fmt::format("debug/gate/{}", k), text, false);
      row.text.x += px(indent);
      row.add_icon(Icon::Right, theme::error);
      if (verdict->gates.size() > 1) row.add_note(decisive ? "this alone would do" : "needs others too");
      add_marked(row, text);
      row.add_text(inspection.whereabouts({site.node, site.path}), theme::dim_text);
      if (row.clicked) inspection.show(site);
    }
  }
}

void DebugPanel::draw_search() {
  Quest quest = *inspection_->quest;
  const Progress progress = *inspection_->progress();
  const bool back = quest.formula.empty();
  const std::string what = "`" + (back ? inspection_->name_of(quest.probe) : quest.formula) + "`";
  switch (progress.state) {
    case Progress::State::Running: {
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      const ImVec2 end{corner.x + ImGui::GetContentRegionAvail().x * progress.done,
                       corner.y + widgets::row_height()};
      ImGui::GetWindowDrawList()->AddRectFilled(corner, end, theme::faded(theme::accent, 0.18F), px(4));
      const std::string text =
          fmt::format("Searching the history for {}: {:.0f}%", what, progress.done * 100);
      closing_ = headline(Icon::Search, theme::accent, text, "Cancel") || closing_;
      break;
    }
    case Progress::State::Found: {
      const char* verb = back           ? quest.beyond ? "changed" : "last changed"
                         : quest.beyond ? "holds again"
                                        : "first holds";
      quest.beyond = progress.tick;
      if (headline(Icon::Check, theme::good, fmt::format("{} {} on tick {}", what, verb, progress.tick),
                   back ? "Earlier" : "Later"))
        inspection_->search(quest);
      break;
    }
    case Progress::State::NotFound: {
      const std::string reach = quest.beyond
                                    ? fmt::format("{} tick {}", back ? "before" : "after", *quest.beyond)
                                : back ? "up to this tick"
                                       : "on any tick of this branch";
      headline(Icon::Dot, theme::dim_text,
               fmt::format("{} {} {}", what, back ? "has not changed" : "does not come to hold", reach));
      break;
    }
    case Progress::State::Failed:
      headline(Icon::Warning, theme::warning,
               fmt::format("Cannot search for {}: {}", what, progress.failure));
      break;
  }
}

void DebugPanel::draw_site(const std::string& lead, const Site& site) {
  const auto link = [&](const std::string& name, const std::string& text, const Site& target) {
    const std::string where =
        inspection_->whereabouts({target.node, {}, target.node == site.node ? site.focus : Focus{}});
    widgets::Row row = widgets::row(name, where.empty() ? text : text + ", " + where, false);
    row.text.x += px(indent);
    row.add_icon(Icon::Right, theme::accent);
    add_marked(row, text);
    row.add_text(where, theme::dim_text);
    if (row.clicked) inspection_->show(target);
  };
  link("debug/site", fmt::format("{} `{}`", lead, inspection_->name_of(site.node)), site);
  for (std::size_t k = site.path.size(); k-- > 0;)
    link(fmt::format("debug/call/{}", k), fmt::format("in `{}`", inspection_->name_of(site.path[k])),
         {site.path[k], {}, site.focus});
}

void DebugPanel::draw_halt() {
  const Halt& halt = inspection_->findings.halt;
  const std::string what = !halt.wire ? fmt::format("a NaN reached `{}`", halt.nan)
                           : halt.failure.empty()
                               ? fmt::format("`{}` fired", inspection_->name_of(*halt.wire))
                               : fmt::format("the breakpoint on `{}` is off, as {}",
                                             inspection_->name_of(*halt.wire), halt.failure);
  headline(Icon::Pause, theme::error, fmt::format("Paused on tick {}: {}", halt.tick, what));
  const Verdict* verdict = inspection_->verdict();
  if (verdict == nullptr) return;
  if (verdict->site) return draw_site("made by", *verdict->site);
  widgets::paragraph(
      verdict->failure.empty()
          ? "No operation of this tick made it. It came from an input, a constant or an initial value."
          : "Its maker was not found: " + verdict->failure,
      theme::dim_text);
}

void DebugPanel::draw_drawing() {
  const Inquiry& inquiry = *inspection_->inquiry;
  const Verdict* verdict = inspection_->verdict();
  const std::string state = verdict == nullptr         ? "is being traced…"
                            : verdict->site            ? "was"
                            : verdict->failure.empty() ? "was not made on that tick: a state has kept it"
                                                       : "cannot be traced: " + verdict->failure;
  headline(Icon::Search, theme::accent,
           fmt::format("On tick {}, `screen[{}]` {}", inquiry.tick, inquiry.command, state));
  if (verdict != nullptr && verdict->site) draw_site("drawn by", *verdict->site);
}

void DebugPanel::draw_breakpoints() {
  const std::vector<Probe> breakpoints = inspection_->pins.breakpoints;
  for (std::size_t k = 0; k < breakpoints.size(); ++k) {
    const Probe& wire = breakpoints[k];
    const std::string name = inspection_->name_of(wire);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::PushID(static_cast<int>(k));
    widgets::Row row = widgets::row("breakpoint/" + name, "", false, 0, ImGui::GetFrameHeight());
    row.add_icon(Icon::Dot, theme::error);
    add_marked(row, fmt::format("Break when `{}` fires", name), theme::dim_text);
    row.add_text(inspection_->whereabouts({wire.node, {}, wire.focus}), theme::dim_text);
    if (row.clicked) inspection_->show({wire.node, {}, wire.focus});
    if (close_button("breakpoint/" + name + "/remove", corner, width, "Remove the breakpoint"))
      toggle(inspection_->pins.breakpoints, wire);
    ImGui::PopID();
  }
}

void DebugPanel::draw() {
  switch (inspection_->topic) {
    case Topic::Absence: draw_absence(); break;
    case Topic::Search: draw_search(); break;
    case Topic::Halt: draw_halt(); break;
    case Topic::Drawing: draw_drawing(); break;
    case Topic::None:
      if (inspection_->pins.breakpoints.empty())
        widgets::placeholder(
            "Right-click a card to ask why it is absent or when it changed, or to break when it fires.");
      break;
  }
  if (std::exchange(closing_, false)) inspection_->set_topic(Topic::None);
  draw_breakpoints();
}

void DebugPanel::draw_tools() {
  const float room = ImGui::GetWindowDrawList()->GetClipRectMax().x - ImGui::GetCursorScreenPos().x;
  if (std::exchange(focusing_, false)) imgui_versions::focus_next();
  const bool entered = widgets::input("debug/formula", formula_, "First tick where…",
                                      std::clamp(room - px(130), px(90), px(360)));
  if (entered && formula_.find_first_not_of(' ') != std::string::npos)
    inspection_->search(
        {.probe = {inspection_->workspace.canvas(), "", inspection_->focus}, .formula = formula_});
  ImGui::SameLine(0, px(12));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ImGui::GetStyle().FramePadding.y);
  bool& on = inspection_->pins.break_on_nan;
  on = on != widgets::checkbox("debug/nan", "Break on NaN", on);
}

}  // namespace toco::editor::inspect
