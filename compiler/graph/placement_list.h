#pragma once

#include <algorithm>
#include <deque>
#include <utility>

#include "compiler/graph/graph.h"

namespace toco::graph {

/// Gathers the placements of a new graph. Its map is filled several times faster in the order of the ids.
class PlacementList {
 public:
  /// Once at most for each id.
  void add(StableId id, Placement placement) {
    order_.emplace_back(id, &placements_.emplace_back(std::move(placement)));
  }

  void move_into(Graph& graph) {
    std::ranges::sort(order_, {}, &Entry::first);
    for (const auto& [id, placement] : std::exchange(order_, {}))
      graph.placements.emplace_hint(graph.placements.end(), id, std::move(*placement));
  }

 private:
  using Entry = std::pair<StableId, Placement*>;

  std::deque<Placement> placements_;
  std::vector<Entry> order_;
};

}  // namespace toco::graph
