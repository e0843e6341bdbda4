#include "graph-editor/time_views/timeline_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor::time {
namespace {

using theme::px;

constexpr float names_points = 116;
constexpr float ruler_points = 20;
constexpr float lowest_row_points = 13;
constexpr float highest_row_points = 20;
constexpr double zoom_per_notch = 1.4;
/// A live game's timeline changes no more often, so that a still picture leaves the editor nearly idle.
constexpr double live_period = 0.25;

constexpr ImGuiButtonFlags any_button =
    ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle | ImGuiButtonFlags_MouseButtonRight;

}  // namespace

void TimelinePanel::take_overview() {
  const Overview& latest = helm_->overview();
  const bool is_new = latest.run != shown_.run || latest.current != shown_.current;
  if (helm_->mode() == Transport::Mode::Live && !is_new && ImGui::GetTime() < shown_at_ + live_period) return;
  if (latest.run != shown_.run) axis_.fit();
  const bool has_moved = latest.tick != shown_.tick;
  branch_is_new_ = is_new;
  shown_ = latest;
  shown_at_ = ImGui::GetTime();
  if (shown_.branches.empty() || drag_) return;
  Span all{shown_.branches.front().info.first, 0};
  for (const Branch& branch : shown_.branches)
    all = {std::min(all.first, branch.info.first), std::max(all.end, branch.info.end)};
  axis_.cover(all);
  if (has_moved) axis_.follow(shown_.tick);
}

std::int32_t TimelinePanel::tick_under_pointer(const Track& track, BranchId branch) const {
  const Branch* found = shown_.find(branch);
  if (found == nullptr) return 0;
  const double tick = std::floor(track.time_at(ImGui::GetMousePos().x));
  return static_cast<std::int32_t>(
      std::clamp<double>(tick, found->info.first, std::max(found->info.first, found->info.end - 1)));
}

void TimelinePanel::press(const Track& track, bool on_names) {
  const Track::Hit& hit = track.hit();
  const float x = ImGui::GetMousePos().x;
  const bool left = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  const bool right = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
  if (hit.bookmark) {
    if (left) helm_->go_to(helm_->bookmarks[*hit.bookmark]);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Right)) bar_.name_bookmark(*hit.bookmark);
  } else if (on_names) {
    if (left && hit.branch) helm_->seek(*hit.branch, shown_.tick);
  } else if (ImGui::IsMouseClicked(ImGuiMouseButton_Middle)) {
    drag_ = {.kind = Drag::Kind::Pan, .x = x};
  } else if (right || (left && ImGui::GetIO().KeyShift)) {
    helm_->span.reset();
    drag_ = {.kind = Drag::Kind::Choose,
             .branch = shown_.current,
             .from = tick_under_pointer(track, shown_.current),
             .x = x};
  } else if (left) {
    const BranchId branch = hit.branch.value_or(shown_.current);
    drag_ = {.branch = branch, .tick = hit.tick.value_or(tick_under_pointer(track, branch)), .x = x};
    helm_->seek(branch, drag_->tick);
  }
}

void TimelinePanel::drag(const Track& track) {
  const float x = ImGui::GetMousePos().x;
  if (ImGui::IsMousePosValid() && x != drag_->x) {
    const std::int32_t tick = tick_under_pointer(track, drag_->branch);
    switch (drag_->kind) {
      case Drag::Kind::Scrub:
        if (std::exchange(drag_->tick, tick) != tick) helm_->seek(drag_->branch, tick);
        axis_.follow(tick);
        break;
      case Drag::Kind::Choose:
        helm_->span = {std::min(drag_->from, tick), std::max(drag_->from, tick) + 1};
        break;
      case Drag::Kind::Pan: axis_.pan(track.time_at(drag_->x) - track.time_at(x)); break;
    }
    drag_->x = x;
  }
  if (!ImGui::IsAnyMouseDown()) drag_.reset();
}

void TimelinePanel::turn_wheel(const Track& track) {
  const ImGuiIO& io = ImGui::GetIO();
  const float sideways = io.KeyShift ? io.MouseWheel : io.MouseWheelH;
  if (sideways != 0) {
    axis_.pan(-sideways * axis_.length() / 10);
  } else if (io.MouseWheel != 0) {
    axis_.zoom(std::pow(zoom_per_notch, io.MouseWheel), track.time_at(ImGui::GetMousePos().x));
  }
}

// Gives whether the pointer is on them.
bool TimelinePanel::draw_lanes(Track& track, std::int32_t tick) {
  const std::vector<Lane> lanes =
      helm_->workspace().runner().desk().lanes(shown_.current, axis_.ticks(), track.grain());
  const bool on_names = track.time_at(ImGui::GetMousePos().x) < axis_.first();
  ImGui::BeginChild("lanes", {}, false, on_names ? 0 : ImGuiWindowFlags_NoScrollWithMouse);
  const float top = ImGui::GetWindowPos().y;
  const float room = ImGui::GetWindowHeight();
  const auto rows = static_cast<float>(shown_.branches.size() + lanes.size());
  const float height = std::clamp(std::floor(room / rows), px(lowest_row_points), px(highest_row_points));
  if (const Branch* current = shown_.find(shown_.current);
      current != nullptr && std::exchange(branch_is_new_, false)) {
    const float y = height * static_cast<float>(current - shown_.branches.data());
    ImGui::SetScrollY(std::max(std::min(ImGui::GetScrollY(), y), y + height - room));
  }
  const float first_row = ImGui::GetCursorScreenPos().y;
  ImGui::InvisibleButton(
      "lanes", {std::max(1.0F, ImGui::GetContentRegionAvail().x), std::max({1.0F, room, rows * height})},
      any_button);
  const bool hovered = ImGui::IsItemHovered();
  track.draw_backdrop(top, top + room);
  track.draw_lanes(lanes, first_row, height);
  track.draw_overlay(top, top + room, tick);
  ImGui::EndChild();
  return hovered;
}

void TimelinePanel::draw() {
  take_overview();
  if (shown_.branches.empty()) return widgets::placeholder("The timeline starts with the game.");
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  bar_.draw(shown_, axis_);
  const ImVec2 corner{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + px(2)};
  const float width = std::max(1.0F, ImGui::GetContentRegionAvail().x);
  const float left = corner.x + px(names_points);
  const float right = corner.x + width - ImGui::GetStyle().ScrollbarSize;
  Track track(*helm_, shown_, axis_, corner.x, left, right);
  // The playhead stays under the pointer, even if the game is slow to follow.
  const std::int32_t tick = drag_ && drag_->kind == Drag::Kind::Scrub ? drag_->tick : shown_.tick;

  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton("ruler", {width, px(ruler_points)}, any_button);
  bool hovered = ImGui::IsItemHovered();
  track.draw_ruler(corner.y, corner.y + px(ruler_points), tick);
  if (wants_landmarks())
    landmark("timeline/ruler", {left, corner.y}, {right, corner.y + px(ruler_points)},
             fmt::format("{} {}", axis_.first(), axis_.length()));
  hovered |= draw_lanes(track, tick);
  ImGui::PopStyleVar();

  const bool on_names = ImGui::GetMousePos().x < left;
  if (hovered && !drag_) press(track, on_names);
  if (drag_) drag(track);
  if (hovered && !on_names) turn_wheel(track);
  if (hovered && !ImGui::IsAnyMouseDown() && !track.hit().tip.empty())
    ImGui::SetTooltip("%s", track.hit().tip.c_str());
}

}  // namespace toco::editor::time
