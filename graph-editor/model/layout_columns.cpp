#include <algorithm>
#include <limits>

#include "graph-editor/model/layout.h"

namespace toco::editor::layout {
namespace {

using Lists = std::vector<std::vector<std::size_t>>;

/// Appends what can be reached from `start` and is not yet seen, each after all that it leads to.
void postorder(const Lists& next, std::size_t start, std::vector<bool>& seen,
               std::vector<std::size_t>& order) {
  if (seen[start]) return;
  seen[start] = true;
  std::vector<std::pair<std::size_t, std::size_t>> stack{{start, 0}};
  while (!stack.empty()) {
    const auto [node, done] = stack.back();
    if (done == next[node].size()) {
      order.push_back(node);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    if (const std::size_t other = next[node][done]; !seen[other]) {
      seen[other] = true;
      stack.emplace_back(other, 0);
    }
  }
}

struct Neighbours {
  Lists after;
  Lists before;
  std::vector<std::size_t> order;  ///< Topological, but for the edges that close cycles.

  explicit Neighbours(const Diagram& diagram) : after(diagram.sizes.size()), before(diagram.sizes.size()) {
    for (const Edge& edge : diagram.edges) {
      after[edge.from].push_back(edge.to);
      before[edge.to].push_back(edge.from);
    }
    std::vector<bool> seen(after.size());
    for (std::size_t node = 0; node < after.size(); ++node) postorder(after, node, seen, order);
    std::ranges::reverse(order);
  }
};

/// Kosaraju's strongly connected components tell which edges are on cycles.
void drop_feedback(Diagram& diagram) {
  const Neighbours neighbours(diagram);
  std::vector<std::size_t> component(diagram.sizes.size());
  std::vector<bool> seen(component.size());
  for (const std::size_t root : neighbours.order) {
    std::vector<std::size_t> members;
    postorder(neighbours.before, root, seen, members);
    for (const std::size_t member : members) component[member] = root;
  }
  std::erase_if(diagram.edges,
                [&](const Edge& edge) { return edge.delayed && component[edge.from] == component[edge.to]; });
}

}  // namespace

std::vector<int> assign_columns(Diagram& diagram) {
  drop_feedback(diagram);
  const std::vector<std::size_t> order = Neighbours(diagram).order;
  std::vector<std::size_t> place(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) place[order[i]] = i;
  std::erase_if(diagram.edges, [&](const Edge& edge) { return place[edge.from] >= place[edge.to]; });

  const Neighbours neighbours(diagram);
  std::vector<int> columns(order.size());
  const auto pull_left = [&](std::size_t node) {
    columns[node] = 0;
    for (const std::size_t source : neighbours.before[node]) {
      columns[node] = std::max(columns[node], columns[source] + 1);
    }
  };
  for (const std::size_t node : order) pull_left(node);
  std::for_each(order.rbegin(), order.rend(), [&](std::size_t node) {
    if (neighbours.after[node].empty()) return;
    columns[node] = std::numeric_limits<int>::max();
    for (const std::size_t user : neighbours.after[node])
      columns[node] = std::min(columns[node], columns[user] - 1);
  });
  for (const std::size_t node : order) {
    if (neighbours.before[node].size() > neighbours.after[node].size()) pull_left(node);
  }
  return columns;
}

}  // namespace toco::editor::layout
