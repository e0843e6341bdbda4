#include "graph-editor/time_views/track.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "graph-editor/time_views/colors.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::time {
namespace {

using theme::px;

constexpr float small_points = 12;

ImDrawList& list() { return *ImGui::GetWindowDrawList(); }

float small_width(std::string_view text, Face face = Face::Regular) {
  return theme::font(face, px(small_points))
      ->CalcTextSizeA(px(small_points), FLT_MAX, 0, text.data(), text.end())
      .x;
}

void write_small(float x, float middle, std::string_view text, ImU32 color, Face face = Face::Regular) {
  list().AddText(theme::font(face, px(small_points)), px(small_points),
                 {std::floor(x), std::floor(middle - px(small_points) / 2)}, color, text.data(), text.end());
}

bool is_under_pointer(ImVec2 min, ImVec2 max) {
  return ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
         ImGui::IsMouseHoveringRect(min, max);
}

/// Clips to a part of the window's width while it lives.
class Between {
 public:
  Between(float left, float right) { list().PushClipRect({left, -FLT_MAX}, {right, FLT_MAX}, true); }
  ~Between() { list().PopClipRect(); }
  Between(const Between&) = delete;
  Between& operator=(const Between&) = delete;
};

ImU32 color_of(LaneName::Kind kind) {
  switch (kind) {
    case LaneName::Kind::Port: return colors::port;
    case LaneName::Kind::Key: return colors::key;
    case LaneName::Kind::Pointer: return colors::pointer;
    case LaneName::Kind::Literals: break;
  }
  return colors::code_change;
}

std::string describe(Span span) {
  if (span.first == span.end) return "no ticks";
  return span.end - span.first == 1 ? fmt::format("tick {}", span.first)
                                    : fmt::format("ticks {}–{}", span.first, span.end - 1);
}

}  // namespace

Track::Track(const Helm& helm, const Overview& overview, const TimeAxis& axis, float edge, float left,
             float right)
    : helm_(&helm),
      overview_(&overview),
      axis_(&axis),
      edge_(edge),
      left_(left),
      right_(std::max(right, left + 1)) {}

float Track::x_of(double time) const {
  const double share = std::clamp((time - axis_->first()) / axis_->length(), -1.0, 2.0);
  return std::round(left_ + static_cast<float>(share) * (right_ - left_));
}

double Track::time_at(float x) const {
  return axis_->first() + (x - left_) / (right_ - left_) * axis_->length();
}

std::int32_t Track::grain() const {
  return static_cast<std::int32_t>(1.5 * axis_->length() / (right_ - left_));
}

std::int32_t Track::label_step() const {
  return ruler_step(px(64) * axis_->length() / (right_ - left_), overview_->dt);
}

std::pair<float, float> Track::sides_of(Span span) const {
  const float from = x_of(span.first);
  return {from, std::max(x_of(span.end), from + px(2))};
}

void Track::draw_backdrop(float top, float bottom) const {
  list().AddRectFilled({left_, top}, {right_, bottom}, theme::canvas);
  const Between clip(left_, right_);
  const std::int32_t step = label_step();
  for (std::int64_t tick = std::int64_t{axis_->ticks().first} / step * step; tick < axis_->ticks().end;
       tick += step) {
    const float x = x_of(static_cast<double>(tick));
    list().AddRectFilled({x, top}, {x + px(1), bottom}, IM_COL32(0xff, 0xff, 0xff, 0x0c));
  }
}

void Track::draw_overlay(float top, float bottom, std::int32_t tick) const {
  const Between clip(left_, right_);
  if (helm_->span) {
    const auto [from, to] = sides_of(*helm_->span);
    list().AddRectFilled({from, top}, {to, bottom}, theme::faded(colors::span, 0.1F));
    for (const float x : {from, to - px(1)})
      list().AddRectFilled({x, top}, {x + px(1), bottom}, theme::faded(colors::span, 0.7F));
  }
  if (tick < 0) return;
  list().AddRectFilled({x_of(tick), top}, {x_of(tick + 1), bottom}, theme::faded(colors::playhead, 0.14F));
  const float x = x_of(tick + 0.5);
  list().AddRectFilled({x - px(1), top}, {x + px(1), bottom}, colors::playhead);
}

void Track::draw_bookmarks(float top, float bottom) {
  for (std::size_t k = 0; k < helm_->bookmarks.size(); ++k) {
    const Bookmark& bookmark = helm_->bookmarks[k];
    const float x = x_of(bookmark.tick + 0.5);
    if (x < left_ || x > right_) continue;
    const ImU32 color = helm_->is_on_this_branch(bookmark) ? colors::bookmark : theme::dim_text;
    const ImVec2 min{x - px(1), top + px(2)};
    const ImVec2 max{x + std::min(small_width(bookmark.name), px(140)) + px(10), bottom - px(3)};
    list().AddRectFilled(min, max, theme::card, px(3), ImDrawFlags_RoundCornersRight);
    list().AddRectFilled(min, {x + px(1), bottom}, color);
    const Between clip(x, max.x - px(3));
    write_small(x + px(5), (min.y + max.y) / 2, bookmark.name, color);
    if (wants_landmarks())
      landmark("timeline/bookmark/" + bookmark.name, min, max, std::to_string(bookmark.tick));
    if (is_under_pointer({min.x - px(3), top}, {max.x, bottom}))
      hit_ = {.bookmark = k,
              .tip = fmt::format("{}, on tick {}\nA right click renames or removes it", bookmark.name,
                                 bookmark.tick)};
  }
}

void Track::draw_ruler(float top, float bottom, std::int32_t tick) {
  const float middle = (top + bottom) / 2;
  const std::int32_t step = label_step();
  const bool in_ticks = step < 5 * helm_->ticks_per_second();
  write_small(edge_ + px(4), middle, in_ticks ? "ticks" : "minutes", theme::faded(theme::dim_text, 0.6F));
  const Between clip(left_, right_);
  for (std::int64_t at = std::int64_t{axis_->ticks().first} / step * step; at < axis_->ticks().end;
       at += step) {
    const float x = x_of(static_cast<double>(at));
    list().AddRectFilled({x, middle}, {x + px(1), bottom}, theme::border);
    write_small(x + px(5), middle,
                in_ticks ? std::to_string(at) : clock_time(static_cast<std::int32_t>(at), overview_->dt, 0),
                theme::dim_text);
  }
  draw_bookmarks(top, bottom);
  const float x = x_of(tick + 0.5);
  if (tick < 0 || x < left_ || x > right_) return;
  list().AddTriangleFilled({x - px(6), bottom - px(9)}, {x + px(6), bottom - px(9)}, {x, bottom + px(1)},
                           colors::playhead);
}

void Track::draw_name(const std::string& name, float top, float height, ImU32 color) const {
  const Between clip(edge_, left_ - px(6));
  write_small(edge_ + px(4), top + height / 2, name, color);
}

/// Whether the pointer is on it.
bool Track::place_mark(const char* kind, std::int32_t tick, ImVec2 center, float height) {
  const ImVec2 min{center.x - px(5), center.y - height / 2};
  const ImVec2 max{center.x + px(5), center.y + height / 2};
  if (center.x < left_ || center.x > right_) return false;
  if (wants_landmarks()) landmark(fmt::format("timeline/{}/{}", kind, tick), min, max);
  if (!is_under_pointer(min, max)) return false;
  hit_.tick = tick;
  return true;
}

void Track::draw_marks(const Branch& branch, float middle, float height) {
  const float radius = px(5);
  for (const std::int32_t tick : branch.info.program_changes) {
    if (tick < branch.info.fork) continue;
    const ImVec2 at{x_of(tick + 0.5), middle};
    list().AddNgonFilled(at, radius + px(2), theme::canvas, 4);
    list().AddNgonFilled(at, radius, colors::code_change, 4);
    if (place_mark("code", tick, at, height)) hit_.tip = fmt::format("The program changed on tick {}", tick);
  }
  for (const StateEdit& edit : branch.info.state_edits) {
    if (edit.tick < branch.info.fork) continue;
    const ImVec2 at{x_of(edit.tick + 0.5), middle};
    list().AddCircleFilled(at, radius + px(1), theme::canvas);
    list().AddCircleFilled(at, radius - px(1), colors::state_edit);
    if (place_mark("edit", edit.tick, at, height))
      hit_.tip = fmt::format("{} was edited on tick {}", edit.state, edit.tick);
  }
  if (!branch.comparison || !branch.comparison->divergence) return;
  const Divergence& found = *branch.comparison->divergence;
  const ImVec2 at{x_of(found.tick + 0.5), middle};
  list().AddCircleFilled(at, radius + px(2), theme::canvas);
  for (const float side : {-px(4), px(4)})
    list().AddLine({at.x - px(4), at.y - side - 0.5F}, {at.x + px(3), at.y + side - 0.5F}, colors::difference,
                   px(2));
  if (place_mark("differs", found.tick, at, height))
    hit_.tip = fmt::format("First differs on tick {}\n{} was {}, and is {}", found.tick, found.path,
                           found.old_value, found.new_value);
}

void Track::draw_branch(std::size_t index, float top, float height) {
  const Branch& branch = overview_->branches[index];
  const BranchInfo& info = branch.info;
  const bool is_current = info.id == overview_->current;
  const float middle = std::floor(top + height / 2);
  const std::string name = fmt::format("{}  {}", index + 1, branch.origin);
  if (is_under_pointer({edge_, top}, {right_, top + height})) {
    hit_.branch = info.id;
    if (ImGui::GetMousePos().x < left_)
      hit_.tip = fmt::format("{}: {}", branch.origin, describe({info.fork, info.end}));
    list().AddRectFilled({edge_, top}, {right_, top + height}, IM_COL32(0xff, 0xff, 0xff, 0x08));
  }
  draw_name(name, top, height, is_current ? theme::text : theme::dim_text);
  if (wants_landmarks()) {
    landmark(fmt::format("timeline/branch/{}", index + 1), {left_, top}, {right_, top + height},
             fmt::format("{}, {}{}", branch.origin, describe({info.fork, info.end}),
                         is_current ? ", current" : ""));
  }

  const Between clip(left_, right_);
  const auto [from, to] = sides_of({info.fork, info.end});
  const ImU32 idle = IM_COL32(0x4a, 0x52, 0x62, 0xff);
  const ImU32 lit = IM_COL32(0x3f, 0x78, 0xbd, 0xff);
  list().AddRectFilled({from, middle - px(3)}, {to, middle + px(3)}, idle, px(3));
  // The part that the current branch has in its own past, or is.
  std::int32_t shared = info.end;
  const Branch* heir = overview_->find(overview_->current);
  for (; heir != nullptr && heir != &branch; heir = heir->parent ? overview_->find(*heir->parent) : nullptr)
    shared = std::min(shared, heir->info.fork);
  const bool is_shared = heir != nullptr && shared > info.fork;
  if (is_shared)
    list().AddRectFilled({from, middle - px(3)}, {sides_of({info.fork, shared}).second, middle + px(3)}, lit,
                         px(3));
  if (const Branch* parent = branch.parent ? overview_->find(*branch.parent) : nullptr) {
    const float above = middle - height * static_cast<float>(&branch - parent);
    list().AddRectFilled({from, above + px(3)}, {from + px(2), middle}, is_shared ? lit : idle);
  }
  draw_marks(branch, middle, height);
}

void Track::draw_lane(const Lane& lane, float top, float height) {
  const ImU32 color = color_of(lane.name.kind);
  const bool is_key = lane.name.kind == LaneName::Kind::Key;
  const bool is_on = std::ranges::any_of(lane.stretches, [&](const Lane::Stretch& each) {
    return each.span.first <= overview_->tick && overview_->tick < each.span.end;
  });
  draw_name(is_key ? "key " + lane.name.text : lane.name.text, top, height,
            is_on && grain() < 2 ? theme::text : theme::dim_text);
  const Between clip(left_, right_);
  const float middle = std::floor(top + height / 2);
  const float reach = px(is_key || lane.name.kind == LaneName::Kind::Port ? 4 : 2);
  std::string spans;
  for (const auto& [span, value] : lane.stretches) {
    const auto [from, to] = sides_of(span);
    list().AddRectFilled({from, middle - reach}, {to, middle + reach}, theme::faded(color, 0.8F),
                         to - from > px(6) ? px(2) : 0);
    if (wants_landmarks())
      spans += fmt::format("{}{}{}; ", describe(span), value.empty() ? "" : " = ", value);
    if (is_under_pointer({std::max(from - px(2), left_), top}, {to + px(2), top + height}))
      hit_.tip = fmt::format("{}{}{}, {}", lane.name.text, value.empty() ? "" : " = ", value, describe(span));
  }
  if (wants_landmarks())
    landmark("timeline/lane/" + lane.name.text, {left_, top}, {right_, top + height}, spans);
}

void Track::draw_lanes(const std::vector<Lane>& lanes, float top, float row_height) {
  const auto is_visible = [&] { return ImGui::IsRectVisible({edge_, top}, {right_, top + row_height}); };
  for (std::size_t k = 0; k < overview_->branches.size(); ++k, top += row_height) {
    if (is_visible()) draw_branch(k, top, row_height);
  }
  for (const Lane& lane : lanes) {
    if (is_visible()) draw_lane(lane, top, row_height);
    top += row_height;
  }
}

}  // namespace toco::editor::time
