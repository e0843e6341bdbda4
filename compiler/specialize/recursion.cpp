#include "compiler/specialize/recursion.h"

#include "compiler/ir/deep_stack.h"
#include "compiler/ir/ir.h"

namespace toco::specialize {
namespace {

using graph::NodeIndex;
using graph::NodeKind;

class Search {
 public:
  explicit Search(const graph::Graph& graph) : graph_(graph), marks_(graph.nodes.size(), Mark::New) {}

  void enter(NodeIndex function) {
    if (marks_[function] != Mark::New) return;
    marks_[function] = Mark::Open;
    scan(function);
    marks_[function] = Mark::Closed;
  }

  std::map<NodeIndex, graph::Location> found;

 private:
  enum class Mark : std::uint8_t { New, Open, Closed };

  /// Goes through the text of a function, but for the functions defined inside it.
  void scan(NodeIndex index) {
    ir::check_stack();
    for (const graph::Wire& wire : graph_[index].inputs) {
      const NodeKind kind = graph_[wire.from].kind;
      if (kind == NodeKind::Function) {
        if (marks_[wire.from] == Mark::Open) found.emplace(wire.from, wire.location);
        enter(wire.from);
      } else if (kind > NodeKind::Expect) {
        scan(wire.from);
      }
    }
    for (const NodeIndex member : graph_[index].members) {
      if (graph_[member].kind != NodeKind::Function) scan(member);
    }
  }

  const graph::Graph& graph_;
  ir::Facts<NodeIndex, Mark> marks_;
};

}  // namespace

std::map<NodeIndex, graph::Location> find_recursion(const graph::Graph& graph) {
  Search search(graph);
  for (std::uint32_t k = 0; k < graph.nodes.size(); ++k) {
    if (graph.nodes[k].kind == NodeKind::Function) search.enter(NodeIndex{k});
  }
  return std::move(search.found);
}

}  // namespace toco::specialize
