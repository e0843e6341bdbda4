#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "graph-editor/model/geometry.h"
#include "graph-editor/model/layout.h"

namespace toco::editor::layout {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float longest_drop = 2000;  ///< A steeper edge is not kept clear, so that the work stays linear.

/// For each height, how far something can go to the right before it meets what has been placed.
class Wall {
 public:
  Wall() { steps_[-infinity] = infinity; }

  [[nodiscard]] float room(float top, float bottom) const {
    float least = infinity;
    for (auto at = std::prev(steps_.upper_bound(top)); at != steps_.end() && at->first < bottom; ++at) {
      least = std::min(least, at->second);
    }
    return least;
  }

  void add(float top, float bottom, float left) {
    const float below = std::prev(steps_.upper_bound(bottom))->second;
    steps_.erase(steps_.lower_bound(top), steps_.upper_bound(bottom));
    steps_[top] = left;
    steps_[bottom] = below;
  }

 private:
  std::map<float, float> steps_;
};

}  // namespace

// From the last column to the first, each goes as far right as its users, its edges and the others let it.
// Then, from the first to the last, those with more edges in than out go back as far left. The wall is then
// seen in a mirror.
std::vector<float> assign_lefts(const Diagram& diagram, const std::vector<int>& columns,
                                const std::vector<float>& tops) {
  const std::size_t count = columns.size();
  std::vector<std::vector<const Edge*>> users(count);
  std::vector<std::vector<std::size_t>> sources(count);
  std::vector<float> gaps(count, metrics::column_gap);
  for (const Edge& edge : diagram.edges) {
    users[edge.from].push_back(&edge);
    sources[edge.to].push_back(edge.from);
    const float steepness = std::abs(tops[edge.to] + edge.to_y - tops[edge.from] - edge.from_y) / 4;
    gaps[edge.to] = std::max(gaps[edge.to], std::min(std::round(steepness), 2 * metrics::column_gap));
  }
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return columns[i]; });
  const auto top = [&](std::size_t i) { return tops[i] - metrics::card_gap / 2 + 1; };
  const auto bottom = [&](std::size_t i) { return tops[i] + diagram.sizes[i].y + metrics::card_gap / 2 - 1; };

  std::vector<float> lefts(count);
  Wall wall;
  auto unwalled = order.begin();
  for (const std::size_t i : order) {
    for (; columns[*unwalled] > columns[i]; ++unwalled) {
      wall.add(top(*unwalled), bottom(*unwalled), lefts[*unwalled] - metrics::column_gap);
    }
    float right = std::min(0.0F, wall.room(top(i), bottom(i)));
    for (const Edge* edge : users[i]) {
      const auto [high, low] = std::minmax({tops[i] + edge->from_y, tops[edge->to] + edge->to_y});
      right = std::min(right, lefts[edge->to] - gaps[edge->to]);
      if (columns[edge->to] == columns[i] + 1 && low - high < longest_drop)
        right = std::min(right, wall.room(high, low));
    }
    lefts[i] = right - diagram.sizes[i].x;
  }
  wall = {};
  std::for_each(order.rbegin(), order.rend(), [&](std::size_t i) {
    if (sources[i].size() > users[i].size()) {
      float left = -wall.room(top(i), bottom(i));
      for (const std::size_t source : sources[i])
        left = std::max(left, lefts[source] + diagram.sizes[source].x + gaps[i]);
      lefts[i] = std::min(lefts[i], left);
    }
    wall.add(top(i), bottom(i), -(lefts[i] + diagram.sizes[i].x + metrics::column_gap));
  });
  return lefts;
}

}  // namespace toco::editor::layout
