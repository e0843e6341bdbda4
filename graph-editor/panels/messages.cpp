#include "graph-editor/panels/messages.h"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "graph-editor/panels/reports.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor {
namespace {

using theme::px;

constexpr std::size_t most_toasts = 4;
constexpr std::size_t longest_message = 1000;

/// The size of a window that has only `draw_message`.
ImVec2 size_for(const std::string& text, float points_wide) {
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float wrap = std::min(px(points_wide), ImGui::GetIO().DisplaySize.x - px(80));
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  return {size.x + px(26) + 2 * padding.x, size.y + 2 * padding.y};
}

void draw_message(const std::string& name, const std::string& text, LogLine::Kind kind) {
  const auto [icon, color] = look_of(kind);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  draw_icon(*ImGui::GetWindowDrawList(), icon, {at.x + px(8), at.y + ImGui::GetFontSize() / 2}, color);
  ImGui::SetCursorScreenPos({at.x + px(24), at.y});
  widgets::paragraph(text);
  landmark(name, text);
}

void begin_note(const std::string& name, ImVec2 at, ImVec2 size, ImGuiWindowFlags flags = 0) {
  ImGui::SetNextWindowPos(at);
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, theme::raised);
  ImGui::Begin(name.c_str(), nullptr, widgets::fixed_window | flags);
  ImGui::PopStyleColor();
  ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
}

ImVec2 on_screen(ImVec2 at, ImVec2 size) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  return {std::max(0.0F, std::min(at.x, screen.x - size.x - px(8))),
          std::max(0.0F, std::min(at.y, screen.y - size.y - px(8)))};
}

int tab_step() { return widgets::pressed(ImGuiKey_Tab) ? (ImGui::GetIO().KeyShift ? -1 : 1) : 0; }

}  // namespace

void Toasts::add(std::string text, LogLine::Kind kind) {
  if (text.size() > longest_message) text = text.substr(0, longest_message) + "…";
  while (text.ends_with('\n')) text.pop_back();
  std::erase_if(toasts_, [&](const Toast& toast) { return toast.text == text; });
  const double seconds = (kind == LogLine::Kind::Error ? 10 : 3) + static_cast<double>(text.size()) / 25;
  toasts_.push_front({std::move(text), kind, ImGui::GetTime() + seconds});
  if (toasts_.size() > most_toasts) toasts_.pop_back();
}

void Toasts::draw() {
  std::erase_if(toasts_, [](const Toast& toast) { return toast.until < ImGui::GetTime(); });
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  // Over the canvas, since they would hide the timeline and take its clicks.
  const ImGuiWindow* canvas = ImGui::FindWindowByName("canvas");
  float bottom = (canvas != nullptr && canvas->Active ? canvas->Rect().Max.y : screen.y) - px(16);
  int count = 0;
  for (Toast& toast : toasts_) {
    const ImVec2 size = size_for(toast.text, 520);
    begin_note(fmt::format("toast {}", count++), {(screen.x - size.x) / 2, bottom - size.y}, size);
    draw_message("toast", toast.text, toast.kind);
    if (ImGui::IsWindowHovered()) {
      toast.until =
          ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? 0 : std::max(toast.until, ImGui::GetTime() + 1);
    }
    ImGui::End();
    bottom -= size.y + px(6);
  }
}

void RefusalView::draw(Workspace& workspace, bool key_pressed) {
  if (workspace.refusal) {
    refusal_ = std::exchange(workspace.refusal, {});
    refusal_->reason.resize(std::min(refusal_->reason.size(), longest_message));
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 pointer =
        ImGui::IsMousePosValid() ? ImGui::GetMousePos() : ImVec2(screen.x / 3, screen.y / 3);
    at_ = {pointer.x + px(12), pointer.y + px(16)};
    choice_ = 0;
    if (!refusal_->offers.empty()) ImGui::OpenPopup("refusal");
  }
  if (!refusal_) return;
  if (!refusal_->offers.empty()) return draw_offers(workspace);
  const ImVec2 size = size_for(refusal_->reason, 360);
  begin_note("reason", on_screen(at_, size), size, ImGuiWindowFlags_NoInputs);
  draw_message("refusal", refusal_->reason, LogLine::Kind::Warning);
  ImGui::End();
  if (key_pressed || std::ranges::count(ImGui::GetIO().MouseClicked, true) > 0) refusal_.reset();
}

void RefusalView::draw_offers(Workspace& workspace) {
  const int count = static_cast<int>(refusal_->offers.size());
  ImVec2 size = size_for(refusal_->reason, 360);
  size = {std::max(size.x, px(280)), size.y + static_cast<float>(count + 1) * px(32)};
  ImGui::SetNextWindowPos(on_screen(at_, size));
  ImGui::SetNextWindowSize({size.x, 0});
  if (!ImGui::BeginPopup("refusal", ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNavInputs))
    return refusal_.reset();
  draw_message("refusal", refusal_->reason, LogLine::Kind::Warning);
  choice_ = (choice_ + tab_step() + count + 1) % (count + 1);
  widgets::steer(choice_, count + 1);
  std::optional<int> answer;
  for (int i = 0; i <= count; ++i) {
    if (widgets::button(i < count ? fmt::format("refusal/offer/{}", i) : "refusal/cancel",
                        i < count ? refusal_->offers[i].title : "Cancel", i == choice_,
                        ImGui::GetContentRegionAvail().x)) {
      answer = i;
    }
  }
  if (widgets::enter_pressed()) answer = choice_;
  if (widgets::pressed(ImGuiKey_Escape)) answer = count;
  if (answer && *answer < count) workspace.request(refusal_->offers[*answer]);
  if (answer) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

std::optional<int> ask(const char* name, std::string_view heading, std::string_view text,
                       std::span<const char* const> answers, int& choice, std::optional<int> on_escape) {
  if (!widgets::begin_dialog(name, heading, 500)) return std::nullopt;
  widgets::paragraph(text, theme::text);
  ImGui::Dummy({0, px(6)});
  const int count = static_cast<int>(answers.size());
  const int step = tab_step() + static_cast<int>(widgets::pressed(ImGuiKey_RightArrow)) -
                   static_cast<int>(widgets::pressed(ImGuiKey_LeftArrow));
  choice = (choice + step + count) % count;
  std::optional<int> answer;
  for (int i = 0; i < count; ++i) {
    if (i > 0) ImGui::SameLine();
    if (widgets::button(fmt::format("{}/{}", name, answers[i]), answers[i], i == choice)) answer = i;
  }
  if (widgets::enter_pressed()) answer = choice;
  if (widgets::pressed(ImGuiKey_Escape)) answer = on_escape;
  if (answer) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

}  // namespace toco::editor
