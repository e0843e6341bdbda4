#include "compiler/versions/merge_graphs.h"

#include <utility>

#include "compiler/versions/conflict_marks.h"
#include "compiler/versions/match.h"
#include "compiler/versions/weave.h"
#include "vm/error.h"

namespace toco::versions {
namespace {

using Kind = ConflictMark::Kind;

/// The first `let` in a function turns its body into a block. If both sides have done that, the base gets a
/// block too, so that theirs and ours are one.
Graph with_common_blocks(const Graph& base, const Graph& ours, const Graph& theirs) {
  const Tree tree(base);
  const Matching to_ours = match(tree, Tree(ours));
  const Matching to_theirs = match(tree, Tree(theirs));
  const auto has_block = [](const Graph& graph, std::optional<NodeIndex> function) {
    return function && graph[graph[*function].inputs[0].from].kind == NodeKind::Block;
  };
  Sketch sketch(base);
  for (std::size_t k = 0; k < base.nodes.size(); ++k) {
    const NodeIndex node = node_at(k);
    if ((base[node].kind != NodeKind::Function && base[node].kind != NodeKind::Lambda) ||
        has_block(base, node) || !has_block(ours, to_ours.new_of(node)) ||
        !has_block(theirs, to_theirs.new_of(node)))
      continue;
    const NodeIndex result = sketch.add({.kind = NodeKind::Return, .inputs = base[node].inputs});
    const NodeIndex block = sketch.add({.kind = NodeKind::Block, .members = {result}});
    sketch[node].inputs = {{.from = block}};
  }
  return std::move(sketch).finish();
}

/// A woven graph, finished so that its statements can be printed.
class Variant {
 public:
  explicit Variant(const Woven& woven) : graph_(Sketch(woven.sketch).finish()), tree_(graph_) {
    const std::vector<NodeIndex> order = preorder(woven.sketch.graph());
    for (std::size_t k = 0; k < order.size(); ++k) {
      if (is_statement(graph_.nodes[k].kind)) statements_[woven.keys[slot(order[k])]] = node_at(k);
    }
  }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] std::optional<NodeIndex> find(Key key) const {
    const auto found = statements_.find(key);
    return found == statements_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  Graph graph_;
  Tree tree_;
  std::map<Key, NodeIndex> statements_;
};

/// False if their side of the conflicts could not be read again.
bool mark_disagreements(Woven& ours, const Woven& theirs) {
  const Variant own(ours);
  const Variant other(theirs);
  std::map<NodeIndex, Key> in_order;
  for (const Key key : ours.conflicts) {
    if (const std::optional<NodeIndex> node = own.find(key)) in_order.emplace(*node, key);
  }
  std::optional<NodeIndex> marked;
  for (const auto& [node, key] : in_order) {
    const std::optional<NodeIndex> counterpart = other.find(key);
    if (!counterpart || (marked && own.tree().holds(*marked, node))) continue;
    std::string text = statement_text(other.tree(), *counterpart);
    if (text == statement_text(own.tree(), node)) continue;
    add_mark(ours.sketch[ours.statements.at(key)].gap, {Kind::BothChanged, std::move(text)});
    marked = node;
  }
  return reread(other.graph()).has_value();
}

std::optional<Graph> attempt(const ThreeWay& graphs, Lessons lessons) {
  Woven ours;
  Woven theirs;
  for (std::optional<Lessons> heeded; std::exchange(heeded, lessons) != lessons;) {
    ours = weave(graphs, Side::Ours, lessons);
    if (lessons == heeded && !ours.conflicts.empty()) theirs = weave(graphs, Side::Theirs, lessons);
  }
  if (!ours.conflicts.empty() && !mark_disagreements(ours, theirs)) return std::nullopt;
  for (const Key key : ours.spared) {
    const bool ours_has_it = graphs.holder(key, Side::Ours) == Side::Ours;
    add_mark(ours.sketch[ours.statements.at(key)].gap,
             {ours_has_it ? Kind::TheirsRemoved : Kind::OursRemoved});
  }
  for (const auto& [node, lines] : ours.displaced) add_mark(ours.sketch[node].gap, {Kind::NameTaken, lines});
  return reread(std::move(ours.sketch).finish());
}

}  // namespace

Graph merge_graphs(const Graph& base, const Graph& ours, const Graph& theirs) {
  const Graph common = with_common_blocks(base, ours, theirs);
  const ThreeWay graphs(common, ours, theirs);
  if (std::optional<Graph> merged = attempt(graphs, {})) return std::move(*merged);

  // Changes that agree node by node can still break the grammar, as an argument after a named one does.
  Lessons cautious;
  for (const Key item : graphs.base().find(Graph::root)->members) {
    const auto has_changed = [&](Side side) {
      return graphs[side].find(item) != nullptr && graphs[side].hash(item) != graphs.base().hash(item);
    };
    if (has_changed(Side::Ours) && has_changed(Side::Theirs)) cautious.unmixed.insert(item);
  }
  if (std::optional<Graph> merged = attempt(graphs, cautious)) return std::move(*merged);
  throw Error("the merged program could not be written as text, so nothing was changed");
}

}  // namespace toco::versions
