#include "graph-editor/panels/text_panel.h"

#include <fmt/core.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>
#include <utility>

#include "compiler/text/closing_section.h"
#include "compiler/text/parse.h"
#include "graph-editor/panels/highlight.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

constexpr float gutter_points = 40;

std::string without_closing_section(const Module& module) {
  std::string text = module.source;
  const std::string section = syntax::closing_section(module.graph);
  if (text.ends_with(section)) text.resize(text.size() - section.size());
  while (text.ends_with("\n\n")) text.pop_back();
  return text;
}

int note_cursor(ImGuiInputTextCallbackData* data) {
  *static_cast<std::optional<std::size_t>*>(data->UserData) = data->CursorPos;
  return 0;
}

}  // namespace

std::size_t TextPanel::line_of(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
}

float TextPanel::width_of(std::size_t from, std::size_t to) const {
  const ImFont* font = theme::font(Face::Code);
  return font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, text_.data() + from, text_.data() + to).x;
}

void TextPanel::analyse() {
  colors_ = highlight(text_);
  starts_ = {0};
  longest_ = 0;
  for (std::size_t at = 0; at <= text_.size(); ++at) {
    longest_ = std::max(longest_, at - starts_.back());
    if (at < text_.size() && text_[at] == '\n') starts_.push_back(at + 1);
  }
  if (!has_draft()) fault_.clear();
  fault_line_.reset();
}

void TextPanel::follow_graph() {
  const bool rebuilt = std::exchange(version_, workspace_->scene_version()) != workspace_->scene_version();
  const Project& project = workspace_->revision().project;
  if (!has_draft() && module_ != project[workspace_->canvas().module].key) {
    module_ = project[workspace_->canvas().module].key;
  } else if (!rebuilt && (has_draft() || base_ == latest_)) {
    return;
  }
  const auto module = std::ranges::find(project.modules, module_, &Module::key);
  latest_ = module == project.modules.end() ? "" : without_closing_section(*module);
  selection_.clear();
  selected_lines_.clear();
  if (has_draft() || latest_ == text_) return;
  // While ImGui has the field, it keeps a text of its own.
  if (ImGui::GetActiveID() == field_) ImGui::ClearActiveID();
  text_ = base_ = latest_;
  analyse();
}

void TextPanel::follow_selection() {
  if (has_draft()) return selected_lines_.clear();
  if (selection_ == workspace_->selection) return;
  selection_ = workspace_->selection;
  selected_lines_.clear();
  const std::set<StableId> selected(selection_.begin(), selection_.end());
  for (const graph::Node& node : workspace_->revision().project[workspace_->canvas().module].graph.nodes) {
    const Box* box = workspace_->scene().find(node.id);
    if (box != nullptr && selected.contains(box->id) && node.location.line > 0) {
      selected_lines_.insert(node.location.line - 1);
    }
  }
  if (!cursor_ && !selected_lines_.empty()) wanted_line_ = *selected_lines_.begin();
}

// The node on the cursor's line that starts last before it, or else first after it.
void TextPanel::select_at_cursor() {
  const std::size_t line = line_of(*cursor_);
  const auto column = static_cast<std::uint32_t>(
      ImTextCountCharsFromUtf8(text_.data() + starts_[line], text_.data() + *cursor_) + 1);
  const auto distance = [&](const graph::Node& node) {
    return std::pair(node.location.column > column, std::abs(std::int64_t{node.location.column} - column));
  };
  const ModuleId module = workspace_->canvas().module;
  const graph::Node* best = nullptr;
  for (const graph::Node& node : workspace_->revision().project[module].graph.nodes) {
    if (node.location.line != line + 1 || node.kind == graph::NodeKind::Module) continue;
    if (best == nullptr || distance(node) < distance(*best)) best = &node;
  }
  if (best == nullptr) return;
  const Box* box = workspace_->scene().find(best->id);
  if (box == nullptr || workspace_->selection != std::vector{box->id}) workspace_->reveal({module, best->id});
}

void TextPanel::apply() {
  const Project& project = workspace_->revision().project;
  const auto module = std::ranges::find(project.modules, module_, &Module::key);
  if (module == project.modules.end()) {
    fault_ = fmt::format("The program no longer uses {}.", module_);
    return;
  }
  const auto id = static_cast<ModuleId>(module - project.modules.begin());
  Diagnostics diagnostics;
  syntax::parse(text_, id, diagnostics);
  if (const auto first = std::ranges::find(diagnostics, DiagCode::Syntax, &Diagnostic::code);
      first != diagnostics.end()) {
    fault_ = fmt::format("Line {}: {}{}{}", first->place.location.line, first->message,
                         first->fix.empty() ? "" : "; ", first->fix);
    wanted_line_ = fault_line_ =
        std::min<std::size_t>(std::max(1U, first->place.location.line), starts_.size()) - 1;
    return workspace_->tell("The text has a syntax error, so the graph is as it was.",
                            LogLine::Kind::Warning);
  }
  const CanvasRef canvas = workspace_->canvas().module == id ? workspace_->canvas() : CanvasRef{id, {}};
  workspace_->request({"Edit the text", canvas, {ReplaceText{text_}}}, [this](const Outcome& outcome) {
    fault_ = outcome.refusal ? outcome.refusal->reason : "";
    workspace_->refusal.reset();
    if (!outcome.refusal) base_ = text_;
  });
}

// ImGui's field does the editing, unseen and as large as all the text; `paint` shows it.
void TextPanel::edit(ImVec2 size) {
  const bool was_active = cursor_.has_value();
  // Escape would throw the typing away.
  if (was_active && widgets::pressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
  // As typed characters, since ImGui's undo does not see what a callback inserts.
  if (was_active && widgets::pressed(ImGuiKey_Tab)) ImGui::GetIO().AddInputCharactersUTF8("  ");
  const bool locked = !has_draft() && workspace_->scene().read_only;
  const std::optional<std::size_t> before = std::exchange(cursor_, {});
  ImGui::PushStyleColor(ImGuiCol_Text, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  field_ = ImGui::GetID("##text");
  const bool typed = ImGui::InputTextMultiline(
      "##text", &text_, size,
      ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackCompletion |
          ImGuiInputTextFlags_NoHorizontalScroll | (locked ? ImGuiInputTextFlags_ReadOnly : 0),
      note_cursor, &cursor_);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  if (ImGui::GetActiveID() != field_) cursor_.reset();
  if (typed) analyse();
  if (cursor_) cursor_ = std::min(*cursor_, text_.size());
  cursor_moved_ = cursor_ && (cursor_ != before || typed);
  if (cursor_moved_ && !has_draft()) select_at_cursor();
  if (was_active && !cursor_ && has_draft() && base_ == latest_) apply();
}

void TextPanel::paint(ImVec2 origin) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float height = ImGui::GetFontSize();
  const ImVec2 low = list.GetClipRectMin();
  const ImVec2 high = list.GetClipRectMax();
  for (auto line = static_cast<std::size_t>(std::max(0.0F, (low.y - origin.y) / height));
       line < starts_.size(); ++line) {
    const float y = origin.y + static_cast<float>(line) * height;
    if (y > high.y) break;
    const bool selected = selected_lines_.contains(line);
    if (selected || line == fault_line_) {
      list.AddRectFilled({low.x, y}, {high.x, y + height},
                         selected ? theme::faded(theme::selected, 0.11F) : theme::faded(theme::error, 0.2F));
    }
    const std::string number = std::to_string(line + 1);
    list.AddText({origin.x - px(10) - ImGui::CalcTextSize(number.c_str()).x, y},
                 selected ? theme::selected : theme::faded(theme::dim_text, 0.55F), number.c_str());
    const std::size_t end = line + 1 < starts_.size() ? starts_[line + 1] - 1 : text_.size();
    float x = origin.x;
    for (std::size_t from = starts_[line], to = from; from < end && x < high.x; from = to) {
      while (to < end && colors_[to] == colors_[from]) ++to;
      list.AddText({x, y}, colors_[from], text_.data() + from, text_.data() + to);
      x += width_of(from, to);
    }
    if (wants_landmarks()) {
      landmark(fmt::format("text/line/{}", line + 1), {origin.x, y}, {std::min(x, high.x), y + height},
               selected ? "selected" : "");
    }
    if (cursor_ && line_of(*cursor_) == line) {
      const float caret = std::floor(origin.x + width_of(starts_[line], *cursor_));
      list.AddRectFilled({caret, y}, {caret + px(1.5F), y + height}, theme::text);
    }
  }
}

void TextPanel::keep_in_view(ImVec2 origin) {
  const float height = ImGui::GetFontSize();
  ImGuiWindow* window = ImGui::GetCurrentWindow();
  if (const auto line = std::exchange(wanted_line_, {})) {
    const float y = origin.y + static_cast<float>(*line) * height;
    if (y < window->InnerRect.Min.y || y + height > window->InnerRect.Max.y) {
      ImGui::SetScrollFromPosY(y - window->Pos.y, 0.3F);
    }
  } else if (cursor_moved_) {
    const std::size_t row = line_of(*cursor_);
    const ImVec2 at{origin.x + width_of(starts_[row], *cursor_), origin.y + static_cast<float>(row) * height};
    ImGui::ScrollToRect(window, {{at.x - px(gutter_points), at.y}, {at.x + px(16), at.y + height}},
                        ImGuiScrollFlags_KeepVisibleEdgeX | ImGuiScrollFlags_KeepVisibleEdgeY);
  }
}

void TextPanel::draw() {
  follow_graph();
  follow_selection();
  const bool overtaken = has_draft() && base_ != latest_;
  const std::string notice = overtaken && fault_.empty()
                                 ? "The graph has changed since this was typed. Applying it undoes that."
                                 : fault_;
  const float wrap = ImGui::GetContentRegionAvail().x;
  const float below =
      notice.empty() ? 0 : ImGui::CalcTextSize(notice.c_str(), nullptr, false, wrap).y + px(8);

  ImGui::PushFont(theme::font(Face::Code));
  const float column = ImGui::GetFont()->GetCharAdvance('0');
  ImGui::BeginChild("page", {0, -below}, false, ImGuiWindowFlags_HorizontalScrollbar);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImGui::SetCursorPosX(px(gutter_points));
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  edit({std::max(room.x - px(gutter_points), static_cast<float>(longest_ + 4) * column),
        std::max(room.y, static_cast<float>(starts_.size() + 3) * ImGui::GetFontSize())});
  landmark("text", text_);
  paint(origin);
  keep_in_view(origin);
  ImGui::EndChild();
  ImGui::PopFont();
  if (notice.empty()) return;
  widgets::paragraph(notice, fault_.empty() ? theme::warning : theme::error);
  landmark("text/notice", notice);
}

void TextPanel::draw_tools() {
  if (!has_draft()) return;
  if (widgets::icon_button("text/apply", Icon::Check, "Apply to the graph (Ctrl+Enter)", true, true)) apply();
  ImGui::SameLine(0, px(2));
  if (widgets::icon_button("text/discard", Icon::Undo, "Discard what was typed")) {
    text_ = base_ = latest_;
    analyse();
  }
}

}  // namespace toco::editor
