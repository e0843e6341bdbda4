// The paths of wires. They follow from the places of cards alone, so fixing a layout changes none.
#include <cmath>

#include "graph-editor/model/arrange.h"
#include "graph-editor/model/geometry.h"
#include "graph-editor/model/rect_index.h"

namespace toco::editor {
namespace {

using Path = std::vector<Spot>;

constexpr float clearance = 9;   ///< Between a lane and a card.
constexpr float lane_width = 7;  ///< Between two lanes.
constexpr float widest_detour = 360;
constexpr float narrowest_bend = 20;
constexpr float turn = 22;  ///< How far a wire that goes backward first goes on.

void add_bezier(Path& path, Spot pull, Spot pull_at_end, Spot to) {
  const Spot from = path.back();
  const float length = std::abs(to.x - from.x) + std::abs(to.y - from.y) + std::abs(pull.x - from.x);
  const int steps = std::clamp(static_cast<int>(length / 10), 10, 32);
  for (int i = 1; i < steps; ++i) {
    const float t = static_cast<float>(i) / static_cast<float>(steps);
    const float u = 1 - t;
    path.push_back(from + (pull - from) * (3 * u * u * t) + (pull_at_end - from) * (3 * u * t * t) +
                   (to - from) * (t * t * t));
  }
  path.push_back(to);
}

/// Goes on level to `left`, and from there in an S to `to`.
void add_bend(Path& path, float left, Spot to) {
  if (left > path.back().x) path.push_back({left, path.back().y});
  const Spot from = path.back();
  if (from.y == to.y) return path.push_back(to);
  const Spot pull{(to.x - from.x) / 2, 0};
  add_bezier(path, from + pull, to - pull, to);
}

/// Turns about by way of `side`, to arrive at height `y`.
void add_turn(Path& path, float side, float y) {
  const Spot from = path.back();
  const float radius = std::copysign(std::min(14.0F, std::abs(y - from.y) / 2), y - from.y);
  const float across = std::copysign(std::abs(radius), side - from.x);
  constexpr float bulge = 0.45F;
  path.push_back({side - across, from.y});
  add_bezier(path, {side - across * bulge, from.y}, {side, from.y + radius * bulge}, {side, from.y + radius});
  if (std::abs(y - from.y) > 2 * std::abs(radius)) path.push_back({side, y - radius});
  add_bezier(path, {side, y - radius * bulge}, {side - across * bulge, y}, {side - across, y});
}

Rect bounds_of(const Path& path) {
  Rect bounds{path[0], path[0]};
  for (const Spot point : path) bounds = bounds.joined({point, point});
  return bounds;
}

struct Span {
  float low;
  float high;
};

/// What is left of `whole` without the spans in `taken`.
std::vector<Span> gaps_in(Span whole, std::vector<Span> taken) {
  std::ranges::sort(taken, {}, &Span::low);
  std::vector<Span> gaps;
  for (const Span span : taken) {
    if (std::min(span.low, whole.high) >= whole.low)
      gaps.push_back({whole.low, std::min(span.low, whole.high)});
    whole.low = std::max(whole.low, span.high);
  }
  if (whole.high >= whole.low) gaps.push_back(whole);
  return gaps;
}

class Router {
 public:
  explicit Router(const Scene& scene) : scene_(scene) {
    for (std::size_t i = 0; i < scene.boxes.size(); ++i) {
      const Box& box = scene.boxes[i];
      cards_.add(box.rect, i);
      if (box.kind != CardKind::Frame) continue;
      for (const Rect& part : {box.header, parameters_plate(box), result_plate(box)}) {
        if (part.size().x > 0) cards_.add(part, scene.boxes.size());
      }
    }
  }

  Path route(const Link& link) {
    link_ = &link;
    from_ = start_of(scene_, link);
    to_ = end_of(scene_, link);
    Path plain = wire_path(from_, to_);
    const Rect span = bounds_of({from_, to_});
    if (RectIndex::is_vast(span.grown(widest_detour))) return plain;
    const bool backward = to_.x < from_.x;
    if (!backward) {
      find_obstacles(span.grown(clearance));
      if (is_clear(plain)) return plain;
    }
    return (backward ? go_back(span) : go_round(span)).value_or(std::move(plain));
  }

 private:
  /// The frames that a wire ends in are not in its way.
  void find_obstacles(const Rect& area) {
    obstacles_.clear();
    for (const auto& [rect, owner] : cards_.within(area)) {
      bool around = false;
      for (std::optional<std::size_t> at = link_->to_box; at && !around; at = scene_.boxes[*at].parent) {
        around = owner == *at && scene_.boxes[*at].kind == CardKind::Frame;
      }
      if (!around) obstacles_.push_back(rect);
    }
  }

  [[nodiscard]] bool is_clear(const Path& path) const {
    for (const Rect& obstacle : obstacles_) {
      const Rect card{obstacle.min + Spot{1, -3}, obstacle.max + Spot{-1, 3}};
      for (std::size_t i = 1; i < path.size(); ++i) {
        if (Rect{path[i], path[i]}.joined({path[i - 1], path[i - 1]}).overlaps(card)) return false;
      }
    }
    return true;
  }

  /// Heights at which a level wire from `left` to `right` meets no card or other lane, the nearest first.
  [[nodiscard]] std::vector<float> free_heights(float left, float right, const Rect& span) const {
    Span range{span.min.y - widest_detour, span.max.y + widest_detour};
    if (const auto frame = scene_.boxes[link_->from_box].parent) {
      range = {scene_.boxes[*frame].rect.min.y, scene_.boxes[*frame].rect.max.y - 4};
    }
    range = {std::max(range.low, span.min.y - widest_detour),
             std::min(range.high, span.max.y + widest_detour)};
    std::vector<Span> taken;
    for (const Rect& card : obstacles_) {
      if (card.max.x > left && card.min.x < right)
        taken.push_back({card.min.y - clearance, card.max.y + clearance});
    }
    for (const auto& [lane, owner] : lanes_.within({{left, range.low}, {right, range.high}})) {
      if (owner != source()) taken.push_back({lane.min.y, lane.max.y});
    }
    std::vector<float> heights;
    for (const Span gap : gaps_in(range, std::move(taken))) {
      const float slack = std::min(4.0F, (gap.high - gap.low) / 2);
      heights.push_back(
          std::round(std::clamp(from_.y, gap.low + slack, std::max(gap.low + slack, gap.high - slack))));
    }
    std::ranges::stable_sort(heights, {},
                             [&](float y) { return std::abs(y - from_.y) + std::abs(y - to_.y); });
    heights.resize(std::min<std::size_t>(heights.size(), 4));
    return heights;
  }

  [[nodiscard]] std::size_t source() const { return link_->from_box * 64 + link_->plug; }

  void take_lane(float left, float right, float y) {
    lanes_.add({{left, y - lane_width}, {right, y + lane_width}}, source());
  }

  /// The stretches in which a wire can go from one height to the other.
  [[nodiscard]] std::vector<Span> bends(float one, float other) const {
    std::vector<Span> taken;
    for (const Rect& card : obstacles_) {
      if (card.max.y + 3 > std::min(one, other) && card.min.y - 3 < std::max(one, other)) {
        taken.push_back({card.min.x, card.max.x});
      }
    }
    std::vector<Span> gaps = gaps_in({from_.x, to_.x}, std::move(taken));
    std::erase_if(gaps, [](Span gap) { return gap.high - gap.low < narrowest_bend; });
    return gaps;
  }

  std::optional<Path> go_round(const Rect& span) {
    std::vector<Span> gaps = bends(from_.y, to_.y);
    for (auto gap = gaps.rbegin(); gap != gaps.rend() && gap - gaps.rbegin() < 8; ++gap) {
      Path path{from_};
      add_bend(path, gap->low, {gap->high, to_.y});
      if (gap->high < to_.x) path.push_back(to_);
      if (!is_clear(path)) continue;
      take_lane(from_.x, gap->low, from_.y);
      take_lane(gap->high, to_.x, to_.y);
      return path;
    }
    if (gaps.size() < 2) {
      const float room = std::min(metrics::column_gap, span.size().x / 3);
      gaps = {{from_.x, from_.x + room}, {to_.x - room, to_.x}};
    }
    find_obstacles({span.min - Spot{0, widest_detour}, span.max + Spot{0, widest_detour}});
    for (const float y : free_heights(gaps.front().high, gaps.back().low, span)) {
      const std::vector<Span> first = bends(from_.y, y);
      const std::vector<Span> last = bends(y, to_.y);
      if (first.empty() || last.empty()) continue;
      const float left = std::min(first.front().high, gaps.front().high);
      const float right = std::max(last.back().low, gaps.back().low);
      if (left <= first.front().low || right >= last.back().high) continue;
      Path path{from_};
      add_bend(path, first.front().low, {left, y});
      add_bend(path, right, {last.back().high, to_.y});
      if (path.back() != to_) path.push_back(to_);
      if (!is_clear(path)) continue;
      take_lane(left, right, y);
      return path;
    }
    return std::nullopt;
  }

  std::optional<Path> go_back(const Rect& span) {
    find_obstacles({span.min - Spot{2 * turn, widest_detour}, span.max + Spot{2 * turn, widest_detour}});
    const float left = to_.x - turn - static_cast<float>(link_->socket % 4) * 4;
    const float right = from_.x + turn;
    for (const float y : free_heights(left, right, span)) {
      Path path{from_};
      add_turn(path, right, y);
      add_turn(path, left, to_.y);
      path.push_back(to_);
      if (!is_clear(path)) continue;
      take_lane(left, right, y);
      return path;
    }
    return std::nullopt;
  }

  const Scene& scene_;
  RectIndex cards_;
  RectIndex lanes_;
  const Link* link_ = nullptr;
  Spot from_;
  Spot to_;
  std::vector<Rect> obstacles_;
};

}  // namespace

std::vector<Spot> wire_path(Spot from, Spot to) {
  if (from.y == to.y && from.x <= to.x) return {from, to};
  const float across = to.x - from.x;
  const float least = std::min(std::abs(to.y - from.y) / 2, 24.0F);
  const Spot pull{across >= 0 ? std::max(across / 2, least) : std::min(least - across / 2, 140.0F), 0};
  Path path{from};
  add_bezier(path, from + pull, to - pull, to);
  return path;
}

void set_path(const Scene& scene, Link& link, std::vector<Spot> path) {
  link.path = std::move(path);
  link.bounds = bounds_of(link.path).grown(2);
  link.crossings.clear();
  for (std::optional<std::size_t> at = link.to_box; at; at = scene.boxes[*at].parent) {
    const Box& frame = scene.boxes[*at];
    if (frame.kind != CardKind::Frame) continue;
    if (frame.rect.contains(link.path[0])) break;
    std::size_t inside = link.path.size() - 1;
    while (frame.rect.contains(link.path[inside - 1])) --inside;
    Spot in = link.path[inside];
    Spot out = link.path[inside - 1];
    for (int step = 0; step < 12; ++step) {
      const Spot middle = (in + out) * 0.5F;
      (frame.rect.contains(middle) ? in : out) = middle;
    }
    if (frame.rect.contains(in)) link.crossings.push_back(in);
  }
}

void route_links(Scene& scene) {
  Router router(scene);
  for (Link& link : scene.links) set_path(scene, link, router.route(link));
}

}  // namespace toco::editor
