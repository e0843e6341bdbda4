#include "graph-editor/canvas/line_input.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/canvas/stage.h"
#include "graph-editor/model/catalogue.h"
#include "graph-editor/ui/imgui_versions.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

void draw_row(const Choices::Row& row, ImVec2 min, ImVec2 max) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float y = (min.y + max.y - ImGui::GetFontSize()) / 2;
  float x = min.x + px(8);
  list.PushClipRect(min, {max.x - px(6), max.y}, true);
  if (row.color != 0) {
    list.AddCircleFilled({x + px(3), (min.y + max.y) / 2}, px(3.5F), row.color);
    x += px(15);
  }
  list.AddText({x, std::floor(y)}, theme::text, row.title.c_str());
  x += ImGui::CalcTextSize(row.title.c_str()).x + px(16);
  x = std::max(x, max.x - px(10) - ImGui::CalcTextSize(row.detail.c_str()).x);
  list.AddText({x, std::floor(y)}, theme::dim_text, row.detail.c_str());
  list.PopClipRect();
}

}  // namespace

LineInput::LineInput(std::string text) : text_(std::move(text)), to_(text_.size()) {}

void LineInput::select(std::size_t from, std::size_t to) {
  from_ = from;
  to_ = to;
  imposed_ = true;
}

void LineInput::replace(std::size_t from, std::size_t to, const std::string& by) {
  text_.replace(from, to - from, by);
  select(from + by.size(), from + by.size());
}

bool LineInput::draw(const std::string& hint, float width, Face face) {
  const std::string before = text_;
  const bool listening = ImGui::GetFrameCount() > birth_frame_;
  entered_ = listening && (key_pressed(ImGuiKey_Enter) || key_pressed(imgui_versions::keypad_enter));
  tabbed_ = listening && key_pressed(ImGuiKey_Tab);
  if (!active_ && !ImGui::IsAnyMouseDown()) imgui_versions::focus_next();
  shown_ = text_;
  ImGui::PushFont(theme::font(face));
  ImGui::SetNextItemWidth(width);
  // ImGui's undo does not see what a callback changes, and would then write out of bounds.
  constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_NoUndoRedo | ImGuiInputTextFlags_CallbackAlways |
                                        ImGuiInputTextFlags_CallbackCompletion |
                                        ImGuiInputTextFlags_CallbackHistory;
  ImGui::InputTextWithHint("##line", hint.c_str(), &shown_, flags, on_event, this);
  ImGui::PopFont();
  if (!imposed_) text_ = shown_;
  if (active_ && !ImGui::IsItemActive()) imposed_ = true;
  active_ = ImGui::IsItemActive();
  landmark("popup/text", text_);
  return text_ != before;
}

int LineInput::on_event(ImGuiInputTextCallbackData* data) {
  LineInput& self = *static_cast<LineInput*>(data->UserData);
  if (!std::exchange(self.imposed_, false)) {
    self.to_ = static_cast<std::size_t>(data->CursorPos);
    self.from_ = self.to_;
    return 0;
  }
  if (self.text_ != data->Buf) {
    // `InsertChars` trusts the size of our string, though it writes into a buffer of ImGui's.
    ImVector<char>& buffer = ImGui::GetCurrentContext()->InputTextState.TextA;
    buffer.resize(std::max(buffer.Size, static_cast<int>(self.text_.size()) + 1));
    data->Buf = buffer.Data;
    data->DeleteChars(0, data->BufTextLen);
    data->InsertChars(0, self.text_.c_str());
  }
  data->SelectionStart = static_cast<int>(self.from_);
  data->SelectionEnd = data->CursorPos = static_cast<int>(self.to_);
  return 0;
}

void Choices::reset(std::size_t to) {
  current_ = to;
  first_ = to - std::min<std::size_t>(to, 4);
  browsed_ = false;
}

void Choices::follow_keys(std::size_t count, std::size_t lines) {
  const std::size_t before = current_;
  if (key_pressed(ImGuiKey_DownArrow, true)) current_ = (current_ + 1) % count;
  if (key_pressed(ImGuiKey_UpArrow, true)) current_ = (current_ + count - 1) % count;
  if (key_pressed(ImGuiKey_PageDown, true)) current_ += lines;
  if (key_pressed(ImGuiKey_PageUp, true)) current_ -= std::min(current_, lines);
  current_ = std::min(current_, count - 1);
  if (current_ != before) {
    browsed_ = true;
    first_ = std::clamp(first_, current_ - std::min(current_, lines - 1), current_);
  }
  const float wheel = ImGui::GetIO().MouseWheel;
  if (wheel < 0) first_ += 3;
  if (wheel > 0) first_ -= std::min<std::size_t>(first_, 3);
  first_ = std::min(first_, count - std::min(count, lines));
}

std::optional<std::size_t> Choices::draw(std::size_t count, std::size_t lines, float width,
                                         const std::function<Row(std::size_t)>& row) {
  if (lines == 0) return std::nullopt;
  if (count > 0) follow_keys(count, lines);
  const float height = ImGui::GetFontSize() + px(8);
  const ImVec2 top = ImGui::GetCursorScreenPos();
  const bool clicked = ImGui::InvisibleButton("choices", {width, height * static_cast<float>(lines)});
  const bool hovered = ImGui::IsItemHovered();
  const ImVec2 motion = ImGui::GetIO().MouseDelta;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::optional<std::size_t> picked;
  for (std::size_t i = first_; i < std::min(count, first_ + lines); ++i) {
    const ImVec2 min{top.x, top.y + height * static_cast<float>(i - first_)};
    const ImVec2 max{top.x + width, min.y + height};
    const bool under = hovered && ImGui::IsMouseHoveringRect(min, max);
    if (under && (motion.x != 0 || motion.y != 0)) current_ = i;
    if (under && clicked) picked = i;
    if (i == current_) list.AddRectFilled(min, max, ImGui::GetColorU32(ImGuiCol_Header), px(4));
    const Row content = row(i);
    draw_row(content, min, max);
    if (wants_landmarks()) landmark("choice/" + content.title, min, max, content.detail);
  }
  if (count > lines) {
    const float unit = height * static_cast<float>(lines) / static_cast<float>(count);
    const float y = top.y + unit * static_cast<float>(first_);
    list.AddRectFilled({top.x + width - px(3), y},
                       {top.x + width, y + std::max(unit * static_cast<float>(lines), px(4))}, theme::border,
                       px(2));
  }
  return picked;
}

std::vector<std::size_t> best_matches(const std::string& query, std::size_t count,
                                      const std::function<std::string_view(std::size_t)>& candidate) {
  std::vector<std::pair<int, std::size_t>> ranked;
  for (std::size_t i = 0; i < count; ++i) {
    if (const auto score = fuzzy_score(query, candidate(i))) ranked.emplace_back(-*score, i);
  }
  std::ranges::sort(ranked);
  std::vector<std::size_t> found;
  found.reserve(ranked.size());
  for (const auto& [score, position] : ranked) found.push_back(position);
  return found;
}

}  // namespace toco::editor::canvas
