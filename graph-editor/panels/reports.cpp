#include "graph-editor/panels/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

/// The place in the user's own modules that has most to do with it.
const Place& own_place(const Project& project, const Diagnostic& diagnostic) {
  if (!project[diagnostic.place.module].standard) return diagnostic.place;
  for (const Note& note : diagnostic.notes) {
    if (!project[note.place.module].standard && note.place.node) return note.place;
  }
  return diagnostic.place;
}

}  // namespace

void ProblemsPanel::refresh() {
  if (std::exchange(version_, workspace_->scene_version()) == workspace_->scene_version()) return;
  items_.clear();
  const Analysis* analysis = workspace_->analysis();
  if (analysis == nullptr) return;
  const Project& project = analysis->revision->project;
  std::set<std::tuple<ModuleId, graph::Location, std::string>> seen;
  for (const Diagnostic& diagnostic : analysis->diagnostics) {
    const Place& place = own_place(project, diagnostic);
    if (!seen.emplace(place.module, place.location, diagnostic.message).second) continue;
    const Module& module = project[place.module];
    Item& item = items_.emplace_back();
    item.problem = {!is_warning(diagnostic.code), diagnostic.message, diagnostic.fix};
    item.where = fmt::format("{}line {}", place.module == Project::main ? "" : module.name + ", ",
                             place.location.line);
    if (place.node) item.node = {place.module, module.graph[*place.node].id};
  }
  std::ranges::stable_partition(items_, [](const Item& item) { return item.problem.error; });
}

int ProblemsPanel::count() {
  refresh();
  return static_cast<int>(items_.size());
}

int ProblemsPanel::errors() {
  refresh();
  return static_cast<int>(std::ranges::count_if(items_, [](const Item& item) { return item.problem.error; }));
}

void ProblemsPanel::draw() {
  if (count() == 0) return widgets::placeholder("No problems");
  ImGuiListClipper clipper;
  clipper.Begin(count(), widgets::row_height());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const auto& [problem, where, node] = items_[i];
      widgets::Row row = widgets::row(fmt::format("problem/{}", i), problem.message, false);
      widgets::tooltip(problem.fix.empty() ? problem.message : problem.message + "\n" + problem.fix);
      const auto [icon, color] = look_of(problem.error ? LogLine::Kind::Error : LogLine::Kind::Warning);
      row.add_icon(icon, color);
      row.add_note(where);
      row.add_text(problem.message, theme::text);
      row.add_text(problem.fix, theme::dim_text);
      if (row.clicked && node) workspace_->reveal(*node);
    }
  }
}

std::pair<Icon, ImU32> look_of(LogLine::Kind kind) {
  switch (kind) {
    case LogLine::Kind::Note: return {Icon::Dot, theme::accent};
    case LogLine::Kind::Output: return {Icon::Right, theme::dim_text};
    case LogLine::Kind::Warning: return {Icon::Warning, theme::warning};
    case LogLine::Kind::Error: return {Icon::Error, theme::error};
  }
  return {};
}

void draw_log(const Workspace& workspace) {
  if (workspace.log.empty()) return widgets::placeholder("Nothing has been logged");
  const bool following = ImGui::GetScrollY() >= ImGui::GetScrollMaxY() - 1;
  const float height = ImGui::GetFontSize() + px(4);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(workspace.log.size()), height);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const LogLine& line = workspace.log[i];
      widgets::Row row = widgets::row(fmt::format("log/{}", i), line.text, false, height);
      widgets::tooltip(line.text);
      row.text.y -= px(1);
      const auto [icon, color] = look_of(line.kind);
      row.add_icon(icon, color);
      row.add_note(fmt::format("tick {}", line.tick));
      row.add_text(line.text, theme::text, line.kind == LogLine::Kind::Output ? Face::Code : Face::Regular);
    }
  }
  if (following) ImGui::SetScrollY(height * static_cast<float>(workspace.log.size() + 1));
}

void draw_log_tools(Workspace& workspace) {
  if (widgets::icon_button("log/copy", Icon::File, "Copy the log", !workspace.log.empty())) {
    std::string all;
    for (const LogLine& line : workspace.log) all += fmt::format("tick {}: {}\n", line.tick, line.text);
    ImGui::SetClipboardText(all.c_str());
  }
  ImGui::SameLine(0, 0);
  if (widgets::icon_button("log/clear", Icon::Trash, "Clear the log", !workspace.log.empty()))
    workspace.log.clear();
}

}  // namespace toco::editor
