// Orders each column by barycentres of sockets, and then pulls its rectangles level with their neighbours.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "graph-editor/model/geometry.h"
#include "graph-editor/model/layout.h"

namespace toco::editor::layout {
namespace {

constexpr int longest_lane = 10;  ///< In columns. A longer edge gets no room, so that the work stays linear.
constexpr float lane_gap = 12;

class Heights {
 public:
  Heights(const Diagram& diagram, const std::vector<int>& columns) : real_(diagram.sizes.size()) {
    for (std::size_t i = 0; i < real_; ++i) items_.push_back({columns[i], diagram.sizes[i].y});
    layers_.resize(static_cast<std::size_t>(std::ranges::max(columns)) + 1);
    std::map<std::pair<std::size_t, float>, std::size_t> next_in_lane;
    for (const Edge& edge : diagram.edges) {
      if (columns[edge.to] - columns[edge.from] > longest_lane) continue;
      std::pair at{edge.from, edge.from_y};
      for (int column = columns[edge.from] + 1; column < columns[edge.to]; ++column) {
        const auto [found, fresh] = next_in_lane.emplace(at, items_.size());
        if (fresh) {
          items_.push_back({column, 0});
          join(at.first, at.second, found->second, 0);
        }
        at = {found->second, 0};
      }
      join(at.first, at.second, edge.to, edge.to_y);
    }
  }

  std::vector<float> run() {
    order_by_walk();
    reduce_crossings();
    level();
    std::vector<float> tops;
    for (std::size_t i = 0; i < real_; ++i) tops.push_back(std::round(items_[i].top));
    return tops;
  }

 private:
  struct End {
    std::size_t other;
    float own_y;
    float other_y;
  };
  /// A rectangle, or a point of an edge that passes through a column.
  struct Item {
    int column;
    float height;
    std::vector<End> before;
    std::vector<End> after;
    float place = 0;
    float top = 0;
  };
  using Side = std::vector<End> Item::*;
  using Layer = std::vector<std::size_t>;

  void join(std::size_t from, float from_y, std::size_t to, float to_y) {
    items_[from].after.push_back({to, from_y, to_y});
    items_[to].before.push_back({from, to_y, from_y});
  }

  /// Depth first from the sinks, in the order of sockets, which leaves a tree with no crossing.
  void order_by_walk() {
    std::vector<bool> seen(items_.size());
    for (Item& item : items_) std::ranges::stable_sort(item.before, std::greater{}, &End::own_y);
    for (std::size_t sink = 0; sink < items_.size(); ++sink) {
      if (!items_[sink].after.empty()) continue;
      for (std::vector<std::size_t> stack{sink}; !stack.empty();) {
        const std::size_t item = stack.back();
        stack.pop_back();
        if (seen[item]) continue;
        seen[item] = true;
        layers_[items_[item].column].push_back(item);
        for (const End& end : items_[item].before) stack.push_back(end.other);
      }
    }
    for (const Layer& layer : layers_) number(layer);
  }

  void number(const Layer& layer) {
    for (std::size_t i = 0; i < layer.size(); ++i) items_[layer[i]].place = static_cast<float>(i);
  }

  [[nodiscard]] float place_of(std::size_t item, float y) const {
    return items_[item].place + (y + 1) / (items_[item].height + 2);
  }

  /// Those with no neighbour on that side keep their places.
  void sort_layer(Layer& layer, Side side) {
    std::vector<std::pair<float, std::size_t>> keyed;
    for (const std::size_t item : layer) {
      const auto& ends = items_[item].*side;
      float sum = 0;
      for (const End& end : ends) sum += place_of(end.other, end.other_y);
      if (!ends.empty()) keyed.emplace_back(sum / static_cast<float>(ends.size()), item);
    }
    std::ranges::stable_sort(keyed, {}, &std::pair<float, std::size_t>::first);
    auto next = keyed.begin();
    for (std::size_t& item : layer) {
      if (!(items_[item].*side).empty()) item = (next++)->second;
    }
    number(layer);
  }

  /// How many more crossings there are with `upper` above `lower` than the other way round.
  [[nodiscard]] int gain_of_swap(const Item& upper, const Item& lower) const {
    int gain = 0;
    for (const Side side : {&Item::before, &Item::after}) {
      if ((upper.*side).size() * (lower.*side).size() > 256) return 0;
      for (const End& a : upper.*side) {
        for (const End& b : lower.*side) {
          const float difference = place_of(a.other, a.other_y) - place_of(b.other, b.other_y);
          gain += static_cast<int>(difference > 0) - static_cast<int>(difference < 0);
        }
      }
    }
    return gain;
  }

  void swap_neighbours(Layer& layer) {
    for (std::size_t i = 1; i < layer.size(); ++i) {
      if (gain_of_swap(items_[layer[i - 1]], items_[layer[i]]) <= 0) continue;
      std::swap(items_[layer[i - 1]].place, items_[layer[i]].place);
      std::swap(layer[i - 1], layer[i]);
    }
  }

  [[nodiscard]] std::size_t count_crossings() const {
    std::size_t crossings = 0;
    std::vector<std::pair<float, float>> edges;
    std::vector<float> ends;
    for (const Layer& layer : layers_) {
      edges.clear();
      ends.clear();
      for (const std::size_t item : layer) {
        for (const End& end : items_[item].after) {
          edges.emplace_back(place_of(item, end.own_y), place_of(end.other, end.other_y));
        }
      }
      std::ranges::sort(edges);
      for (const auto& edge : edges) {
        const auto above = std::ranges::upper_bound(ends, edge.second);
        crossings += static_cast<std::size_t>(ends.end() - above);
        ends.insert(above, edge.second);
      }
    }
    return crossings;
  }

  template <class Visit>
  void sweep(bool rightward, const Visit& visit) {
    for (std::size_t i = 0; i < layers_.size(); ++i) visit(layers_[rightward ? i : layers_.size() - 1 - i]);
  }

  void reduce_crossings() {
    std::vector<Layer> best = layers_;
    std::size_t fewest = count_crossings();
    for (int round = 0; round < (items_.size() > 2000 ? 4 : 16) && fewest > 0; ++round) {
      const bool rightward = round % 2 == 0;
      sweep(rightward, [&](Layer& layer) { sort_layer(layer, rightward ? &Item::before : &Item::after); });
      for (int pass = 0; pass < 4; ++pass)
        sweep(pass % 2 == 0, [&](Layer& layer) { swap_neighbours(layer); });
      if (const std::size_t crossings = count_crossings(); crossings < fewest) {
        fewest = crossings;
        best = layers_;
      }
    }
    layers_ = std::move(best);
  }

  /// Where its edges would have it: at their mean, or, to make one of them straight, at their median.
  [[nodiscard]] float wanted_top(std::size_t index, std::initializer_list<Side> sides, bool straight) {
    const Item& item = items_[index];
    tops_.clear();
    for (const Side side : sides) {
      for (const End& end : item.*side) tops_.push_back(items_[end.other].top + end.other_y - end.own_y);
    }
    if (tops_.empty()) return item.top;
    if (!straight)
      return std::accumulate(tops_.begin(), tops_.end(), 0.0F) / static_cast<float>(tops_.size());
    std::ranges::sort(tops_);
    const float low = tops_[(tops_.size() - 1) / 2];
    const float high = tops_[tops_.size() / 2];
    if (high - low > 160) return (low + high) / 2;
    return item.top - low < high - item.top ? low : high;
  }

  /// The tops nearest to those wanted that keep the order and the gaps: isotonic regression.
  void settle(const Layer& layer, std::initializer_list<Side> sides, bool straight) {
    struct Run {
      float sum;
      float weight;
      std::size_t end;
    };
    std::vector<Run> runs;
    std::vector<float> offsets;
    for (std::size_t i = 0; i < layer.size(); ++i) {
      const bool cards = i > 0 && layer[i - 1] < real_ && layer[i] < real_;
      offsets.push_back(
          i == 0 ? 0 : offsets.back() + items_[layer[i - 1]].height + (cards ? metrics::card_gap : lane_gap));
      const float wanted = wanted_top(layer[i], sides, straight);
      const float weight = tops_.empty() ? 0.05F : (layer[i] < real_ ? 1.0F : 3.0F);
      Run run{(wanted - offsets[i]) * weight, weight, i + 1};
      for (; !runs.empty() && runs.back().sum / runs.back().weight > run.sum / run.weight; runs.pop_back()) {
        run = {run.sum + runs.back().sum, run.weight + runs.back().weight, run.end};
      }
      runs.push_back(run);
    }
    std::size_t i = 0;
    for (const Run& run : runs) {
      for (; i < run.end; ++i) items_[layer[i]].top = run.sum / run.weight + offsets[i];
    }
  }

  void level() {
    sweep(false, [&](const Layer& layer) { settle(layer, {&Item::after}, false); });
    for (int round = 0; round < (items_.size() > 2000 ? 4 : 24); ++round) {
      sweep(round % 2 == 0, [&](const Layer& layer) { settle(layer, {&Item::before, &Item::after}, false); });
    }
    sweep(true, [&](const Layer& layer) { settle(layer, {&Item::before, &Item::after}, true); });
    sweep(false, [&](const Layer& layer) { settle(layer, {&Item::after}, true); });
    for (const Layer& layer : layers_) {
      if (std::ranges::any_of(layer, [&](std::size_t item) { return items_[item].after.empty(); })) {
        settle(layer, {&Item::before, &Item::after}, true);
      }
    }
  }

  std::size_t real_;
  std::vector<Item> items_;
  std::vector<Layer> layers_;
  std::vector<float> tops_;
};

}  // namespace

std::vector<float> assign_heights(const Diagram& diagram, const std::vector<int>& columns) {
  return Heights(diagram, columns).run();
}

}  // namespace toco::editor::layout
