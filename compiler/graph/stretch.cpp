#include "compiler/graph/stretch.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/graph/walk.h"

namespace toco::graph {
namespace {

class Comparison {
 public:
  Comparison(const Graph& old, const Graph& graph) : old_(old), graph_(graph) {
    auto a = old.placements.begin();
    auto b = graph.placements.begin();
    while (a != old.placements.end() || b != graph.placements.end()) {
      if (b == graph.placements.end() || (a != old.placements.end() && a->first < b->first)) {
        moved_.insert(a++->first);
      } else if (a == old.placements.end() || b->first < a->first) {
        moved_.insert(b++->first);
      } else {
        if (a->second != b->second) moved_.insert(a->first);
        ++a;
        ++b;
      }
    }
  }

  /// Apart from wires and members.
  [[nodiscard]] bool same_fields(const Node& a, const Node& b) const {
    return a.kind == b.kind && a.op == b.op && a.flag == b.flag && a.id == b.id && a.number == b.number &&
           a.name == b.name && a.text == b.text && a.gap == b.gap && a.closing == b.closing &&
           (moved_.empty() || !moved_.contains(a.id));
  }

  bool same_item(std::size_t old_item, std::size_t item) {
    old_start_ = start_of_item(old_, old_item);
    start_ = start_of_item(graph_, item);
    size_ = start_of_item(graph_, item + 1) - start_;
    if (start_of_item(old_, old_item + 1) - old_start_ != size_) return false;
    for (std::size_t k = 0; k < size_; ++k) {
      if (!same_node(old_.nodes[old_start_ + k], graph_.nodes[start_ + k])) return false;
    }
    return true;
  }

 private:
  /// The text of a wire from another item is that item's name.
  [[nodiscard]] bool same_source(NodeIndex old, NodeIndex index) const {
    const std::size_t old_offset = slot(old) - old_start_;
    const std::size_t offset = slot(index) - start_;
    if (old_offset < size_ || offset < size_) return old_offset == offset;
    const Node& a = old_[old];
    const Node& b = graph_[index];
    return a.id == b.id && a.kind == b.kind && written_name(a) == written_name(b);
  }

  [[nodiscard]] bool same_wire(const Wire& a, const Wire& b) const {
    return same_source(a.from, b.from) && a.label == b.label && a.gap == b.gap &&
           a.parenthesized == b.parenthesized && a.spelled_out == b.spelled_out;
  }

  [[nodiscard]] bool same_node(const Node& a, const Node& b) const {
    return same_fields(a, b) && (a.type && b.type ? same_wire(*a.type, *b.type) : !a.type && !b.type) &&
           std::ranges::equal(a.inputs, b.inputs,
                              [&](const Wire& x, const Wire& y) { return same_wire(x, y); }) &&
           std::ranges::equal(a.members, b.members,
                              [&](NodeIndex x, NodeIndex y) { return same_source(x, y); });
  }

  const Graph& old_;
  const Graph& graph_;
  std::unordered_set<StableId> moved_;  ///< The nodes whose placements differ.
  std::size_t old_start_ = 0;           ///< These three are of the items that are being compared.
  std::size_t start_ = 0;
  std::size_t size_ = 0;
};

}  // namespace

std::size_t start_of_item(const Graph& graph, std::size_t item) {
  const std::vector<NodeIndex>& items = graph[Graph::root].members;
  return item < items.size() ? slot(items[item]) : graph.nodes.size();
}

std::optional<Stretch> changed_stretch(const Graph& old, const Graph& graph) {
  Comparison comparison(old, graph);
  const std::size_t old_count = old[Graph::root].members.size();
  const std::size_t count = graph[Graph::root].members.size();
  const std::size_t most = std::min(old_count, count);
  Stretch stretch;
  while (stretch.before < most && comparison.same_item(stretch.before, stretch.before)) ++stretch.before;
  if (stretch.before == count && count == old_count &&
      comparison.same_fields(old[Graph::root], graph[Graph::root]))
    return std::nullopt;
  // The comments that close the module follow its last item.
  if (old[Graph::root].closing != graph[Graph::root].closing) return stretch;
  while (stretch.before + stretch.after < most &&
         comparison.same_item(old_count - 1 - stretch.after, count - 1 - stretch.after))
    ++stretch.after;
  return stretch;
}

}  // namespace toco::graph
