#include "runtime/overlay/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace toco {
namespace {

constexpr double margin = 12;
constexpr double padding = 16;
constexpr double widest = 1100;
constexpr double heading_height = 34;
constexpr double lane_height = 14;
constexpr double hint_height = 26;
constexpr double key_padding = 5;
constexpr double key_gap = 6;
constexpr double hint_gap = 14;
constexpr std::size_t most_lanes = 6;

std::string clock_time(std::int32_t position, float dt) {
  const std::int64_t tenths = std::llround(position * static_cast<double>(dt) * 10);
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

/// Where each hint goes in rows of that width.
std::vector<Vec2> place_hints(const Timeline& timeline, const Overlay& overlay, double width) {
  std::vector<Vec2> places;
  Vec2 at;
  for (const Timeline::Hint& hint : timeline.hints) {
    const double taken =
        overlay.width_of(hint.key) + 2 * key_padding + key_gap + overlay.width_of(hint.action);
    if (at.x > 0 && at.x + taken > width) at = {0, at.y + hint_height};
    places.push_back(at);
    at.x += taken + hint_gap;
  }
  return places;
}

void draw_hint(Overlay& overlay, const Timeline::Hint& hint, Vec2 at) {
  const double key_width = overlay.width_of(hint.key) + 2 * key_padding;
  overlay.rect(at - Vec2{0, 9}, {key_width, 18}, Overlay::line_color, 4);
  overlay.text(hint.key, at + Vec2{key_padding, 0}, Overlay::text_color);
  overlay.text(hint.action, at + Vec2{key_width + key_gap, 0}, Overlay::dim_color);
}

}  // namespace

TimelineView::TimelineView(Timeline timeline, Overlay& overlay)
    : timeline_(std::move(timeline)),
      first_(std::ranges::min(timeline_.branches, {}, &Timeline::Branch::first).first),
      end_(std::ranges::max(timeline_.branches, {}, &Timeline::Branch::end).end),
      lanes_(std::min(timeline_.branches.size(), most_lanes)) {
  const std::size_t current = timeline_.now.branch;
  first_lane_ = std::min(current - std::min(current, lanes_ / 2), timeline_.branches.size() - lanes_);

  size_.x = std::clamp(overlay.size().x - 2 * margin, 3 * padding, widest);
  std::vector<Vec2> places = place_hints(timeline_, overlay, size_.x - 2 * padding);
  // In a small window the game matters more than the keys.
  if (!places.empty() && places.back().y > overlay.size().y / 6) places.clear();
  const double hints_top = heading_height + static_cast<double>(lanes_) * lane_height + 6;
  size_.y = hints_top + (places.empty() ? 0 : places.back().y + hint_height) + 6;
  corner_ = {std::floor((overlay.size().x - size_.x) / 2), overlay.size().y - margin - size_.y};

  overlay.panel(corner_, size_);
  draw_heading(overlay);
  draw_lanes(overlay);
  for (std::size_t i = 0; i < places.size(); ++i)
    draw_hint(overlay, timeline_.hints[i], corner_ + Vec2{padding, hints_top + hint_height / 2} + places[i]);
}

bool TimelineView::covers(Vec2 point) const {
  const Vec2 inside = point - corner_;
  return inside.x >= 0 && inside.y >= 0 && inside.x < size_.x && inside.y < size_.y;
}

std::size_t TimelineView::branch_at(Vec2 point) const {
  const double lane = (point.y - corner_.y - heading_height) / lane_height;
  if (lane < 0 || lane >= static_cast<double>(lanes_)) return timeline_.now.branch;
  return first_lane_ + static_cast<std::size_t>(lane);
}

std::int32_t TimelineView::position_at(Vec2 point) const {
  const double share = std::clamp((point.x - corner_.x - padding) / (size_.x - 2 * padding), 0.0, 1.0);
  return first_ + static_cast<std::int32_t>(std::lround(share * (end_ - first_)));
}

double TimelineView::x_of(std::int32_t position) const {
  const double share = static_cast<double>(position - first_) / std::max(1, end_ - first_);
  return corner_.x + padding + std::clamp(share, 0.0, 1.0) * (size_.x - 2 * padding);
}

double TimelineView::y_of(std::size_t branch) const {
  const std::size_t lane = std::clamp(branch, first_lane_, first_lane_ + lanes_ - 1) - first_lane_;
  return corner_.y + heading_height + (static_cast<double>(lane) + 0.5) * lane_height;
}

bool TimelineView::has_lane(std::size_t branch) const {
  return branch >= first_lane_ && branch < first_lane_ + lanes_;
}

void TimelineView::draw_heading(Overlay& overlay) const {
  const Timeline::Spot now = timeline_.now;
  const Vec2 at = corner_ + Vec2{padding, heading_height / 2 + 1};
  const double indent = overlay.width_of(timeline_.status) + hint_gap;
  // The picture is that of the tick before the position.
  const std::string tick =
      now.position > 0 ? fmt::format("tick {}", now.position - 1) : "before the first tick";
  overlay.text(timeline_.status, at, Overlay::accent_color);
  overlay.text(tick, at + Vec2{indent, 0}, Overlay::text_color);

  std::string right = fmt::format("{} / {}", clock_time(now.position, timeline_.dt),
                                  clock_time(timeline_.branches[now.branch].end, timeline_.dt));
  if (timeline_.branches.size() > 1)
    right = fmt::format("branch {} of {}    {}", now.branch + 1, timeline_.branches.size(), right);
  const double width = size_.x - 2 * padding;
  if (indent + overlay.width_of(tick) + hint_gap + overlay.width_of(right) <= width)
    overlay.text(right, at + Vec2{width, 0}, Overlay::dim_color, 1);
}

void TimelineView::draw_lanes(Overlay& overlay) const {
  for (std::size_t i = first_lane_; has_lane(i); ++i) {
    const Timeline::Branch& branch = timeline_.branches[i];
    const Vec2 start{x_of(branch.first), y_of(i)};
    if (branch.parent) {
      overlay.rect({start.x - 1, y_of(*branch.parent)}, {2, start.y - y_of(*branch.parent)},
                   Overlay::line_color);
    }
    overlay.rect(start - Vec2{2, 2}, {x_of(branch.end) - start.x + 4, 4}, Overlay::line_color, 2);
  }
  draw_way_here(overlay);
  for (const Timeline::Spot& change : timeline_.code_changes) {
    if (has_lane(change.branch))
      overlay.rect({x_of(change.position) - 1, y_of(change.branch) - 6}, {2, 12}, Overlay::warning_color, 1);
  }
  const Vec2 head{x_of(timeline_.now.position), y_of(timeline_.now.branch)};
  if (timeline_.mark) {
    const double from = x_of(*timeline_.mark);
    overlay.rect({from, head.y - 6}, {head.x - from, 12}, 0x6ee7a050, 2);
    overlay.rect({from - 1, head.y - 6}, {2, 12}, 0x6ee7a0ff, 1);
  }
  overlay.rect(head - Vec2{6, 6}, {12, 12}, Overlay::text_color, 6);
}

void TimelineView::draw_way_here(Overlay& overlay) const {
  std::int32_t end = timeline_.now.position;
  for (std::optional<std::size_t> i = timeline_.now.branch; i; i = timeline_.branches[*i].parent) {
    const Timeline::Branch& branch = timeline_.branches[*i];
    if (end < branch.first) continue;
    const Vec2 start{x_of(branch.first), y_of(*i)};
    if (has_lane(*i))
      overlay.rect(start - Vec2{2, 2}, {x_of(end) - start.x + 4, 4}, Overlay::accent_color, 2);
    if (branch.parent) {
      const double top = y_of(*branch.parent);
      overlay.rect({start.x - 1, top}, {2, start.y - top}, Overlay::accent_color);
    }
    end = branch.first;
  }
}

}  // namespace toco
