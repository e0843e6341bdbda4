#include "compiler/versions/three_way.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "compiler/versions/match.h"

namespace toco::versions {
namespace {

bool same_wire(const Wire& a, const Wire& b) { return a.from == b.from && a.label == b.label; }

bool same_meaning(const Node& a, const Node& b) {
  const auto plain = [](const Node& n) {
    return std::tie(n.op, n.flag, n.name, n.text, n.number, n.members);
  };
  return plain(a) == plain(b) && std::ranges::equal(a.inputs, b.inputs, same_wire) &&
         a.type.has_value() == b.type.has_value() && (!a.type || !b.type || same_wire(*a.type, *b.type));
}

}  // namespace

const Node* KeyedGraph::find(Key key) const {
  return places_[slot(key)] == 0 ? nullptr : &nodes_[index(key)];
}

void KeyedGraph::rekey(std::size_t key_count) {
  const Graph& graph = tree_.graph();
  const std::vector<bool> derived = derived_ids(graph);
  nodes_ = graph.nodes;
  places_.resize(key_count);
  for (std::size_t k = 0; k < nodes_.size(); ++k) {
    Node& node = nodes_[k];
    places_[slot(keys_[k])] = k + 1;
    extras_.push_back({derived[k] ? std::nullopt : std::optional(node.id), placement_of(graph, node_at(k))});
    for (NodeIndex& member : node.members) member = keys_[slot(member)];
    for_each_wire(node, [&](Wire& wire) { wire.from = keys_[slot(wire.from)]; });
  }
}

ThreeWay::ThreeWay(const Graph& base, const Graph& ours, const Graph& theirs)
    : base_(base), ours_(ours), theirs_(theirs) {
  std::size_t count = 0;
  while (count < base.nodes.size()) base_.keys_.push_back(node_at(count++));
  for (KeyedGraph* side : {&ours_, &theirs_}) {
    for (const std::optional<NodeIndex> old_node : match(base_.tree_, side->tree_).older)
      side->keys_.push_back(old_node ? *old_node : node_at(count++));
  }
  join_twins();
  for (KeyedGraph* graph : {&base_, &ours_, &theirs_}) graph->rekey(count);
  contested_.resize(count);
  find_contested(ours_, theirs_);
  find_contested(theirs_, ours_);
}

void ThreeWay::join_twins() {
  using Identity = std::tuple<Key, NodeKind, std::string, std::uint64_t>;
  const auto each_new_member = [&](KeyedGraph& side, const auto& visit) {
    for (std::size_t k = 0; k < side.keys_.size(); ++k) {
      const Node& node = side.tree_[node_at(k)];
      const Key scope = side.keys_[slot(side.tree_.parent(node_at(k)))];
      if (!is_member(node.kind) || slot(side.keys_[k]) < base_.keys_.size() ||
          slot(scope) >= base_.keys_.size())
        continue;
      const bool nameless =
          node.kind == NodeKind::Expect || (node.kind == NodeKind::Let && node.name.empty());
      visit(Identity{scope, node.kind, name_of(side.tree_.graph(), node_at(k)),
                     nameless ? side.tree_.hash(node_at(k)) : 0},
            side.keys_[k]);
    }
  };
  std::map<Identity, Key> added;
  each_new_member(ours_, [&](Identity identity, Key key) { added.emplace(std::move(identity), key); });
  each_new_member(theirs_, [&](const Identity& identity, Key& key) {
    if (const auto twin = added.extract(identity)) key = twin.mapped();
  });
}

void ThreeWay::find_contested(const KeyedGraph& side, const KeyedGraph& other) {
  for (std::size_t k = side.keys_.size(); k-- > 1;) {
    const Key key = side.keys_[k];
    const Node* before = base_.find(key);
    if (before == nullptr || other.find(key) != nullptr) continue;
    if (!same_meaning(*before, side.nodes_[k]) ||
        base_.extras(key).placement.bypassed != side.extras_[k].placement.bypassed)
      contested_[slot(key)] = true;
    const Key parent = side.keys_[slot(side.tree_.parent(node_at(k)))];
    if (contested(key) && base_.find(parent) != nullptr && other.find(parent) == nullptr)
      contested_[slot(parent)] = true;
  }
}

Side ThreeWay::holder(Key key, Side preferred) const {
  return (*this)[preferred].find(key) != nullptr ? preferred : other(preferred);
}

bool ThreeWay::equivalent(Key ours, Key theirs) const {
  if (ours == theirs) return true;
  return base_.find(ours) == nullptr && base_.find(theirs) == nullptr && !is_member(kind(ours)) &&
         ours_.hash(ours) == theirs_.hash(theirs);
}

}  // namespace toco::versions
