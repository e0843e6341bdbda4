#include "graph-editor/edit/draft.h"

#include <algorithm>
#include <utility>

namespace toco::editor::edit {

using namespace graph;

void refuse(std::string reason) { throw Refused{std::move(reason)}; }

bool is_unnamed_let(const Node& node) { return node.kind == NodeKind::Let && node.name.empty(); }

Draft::Draft(const Project& project, ModuleId module, const std::set<std::string>& spent)
    : project_(&project), module_(module), spent_(&spent), cards_(project, module) {
  constexpr std::size_t headroom = 64;
  graph_.nodes.reserve(before().nodes.size() + headroom);
  graph_ = before();
  notes_.resize(graph_.nodes.size());
  for (std::uint32_t k = 0; k < graph_.nodes.size(); ++k) {
    const NodeIndex node{k};
    note(node).card = !is_definition(node) && cards_.is_head(node);
    for (const NodeIndex member : graph_[node].members) note(member).parent = node;
    for_each_wire(graph_[node], [&](const Wire& wire) {
      link(node, wire.from);
      ++note(wire.from).uses_before;
    });
  }
}

NodeIndex Draft::add(NodeKind kind, std::string name, const Nodes& inputs) {
  const auto node = static_cast<NodeIndex>(graph_.nodes.size());
  graph_.nodes.push_back({.kind = kind, .id = provisional_id(node), .name = std::move(name)});
  notes_.emplace_back();
  for (const NodeIndex input : inputs) append(node, input);
  return node;
}

NodeIndex Draft::add_operator(Op op, const Nodes& operands) {
  const NodeIndex node = add(NodeKind::Operator, {}, operands);
  graph_[node].op = op;
  return node;
}

void Draft::link(NodeIndex user, NodeIndex from) {
  if (is_definition(from)) {
    note(from).users.push_back(user);
  } else {
    note(from).parent = user;
  }
}

bool Draft::holds(NodeIndex top, NodeIndex node) const {
  while (node != top && node != Graph::root) node = parent(node);
  return node == top;
}

// The end of a bare body stays valid when that body becomes a block.
End Draft::follow(End end) const {
  const auto found = end.index == 0 ? returns_.find(end.node) : returns_.end();
  return found == returns_.end() ? end : End{found->second, 0};
}

Wire& Draft::wire(End end) {
  end = follow(end);
  Node& node = graph_[end.node];
  if (end.index != End::type) return node.inputs.at(static_cast<std::size_t>(end.index));
  return node.type ? *node.type : node.type.emplace();
}

NodeIndex Draft::at(End end) const {
  end = follow(end);
  const Node& node = graph_[end.node];
  if (end.index == End::type && node.type) return node.type->from;
  return node.inputs.at(static_cast<std::size_t>(end.index)).from;
}

End Draft::end_of(NodeIndex expression) const {
  const std::vector<Wire>& inputs = graph_[parent(expression)].inputs;
  const auto found = std::ranges::find(inputs, expression, &Wire::from);
  return {parent(expression), found == inputs.end() ? End::type : static_cast<int>(found - inputs.begin())};
}

Ends Draft::uses(NodeIndex definition) const {
  Nodes users = notes_[slot(definition)].users;
  std::ranges::sort(users);
  users.erase(std::unique(users.begin(), users.end()), users.end());
  Ends ends;
  for (const NodeIndex user : users) {
    if (!is_alive(user)) continue;
    const Node& node = graph_[user];
    if (node.type && node.type->from == definition) ends.push_back({user, End::type});
    for (std::size_t k = 0; k < node.inputs.size(); ++k) {
      if (node.inputs[k].from == definition) ends.push_back({user, static_cast<int>(k)});
    }
  }
  return ends;
}

NodeIndex Draft::put(End end, NodeIndex from) {
  end = follow(end);
  Wire& changed = wire(end);
  changed.parenthesized = changed.spelled_out = false;
  link(end.node, from);
  return std::exchange(changed.from, from);
}

void Draft::replace(End end, NodeIndex from) { release(put(end, from), end); }

void Draft::release(NodeIndex old, End end) {
  if (is_definition(old)) return;
  if (is_card(old)) return place_before(hold(old), end);
  for (const NodeIndex part : parts_of(old)) {
    if (graph_[part].kind == NodeKind::Lambda) continue;
    for (std::size_t k = 0; k < graph_[part].inputs.size(); ++k) {
      const NodeIndex source = graph_[part].inputs[k].from;
      if (is_card(source) && parent(source) == part) place_before(hold(source), end);
    }
  }
  discard(old);
}

End Draft::insert(End end, NodeIndex from, std::string label) {
  std::vector<Wire>& inputs = graph_[end.node].inputs;
  // A list whose items have a line each stays so.
  const bool rows =
      inputs.size() > 1 && inputs.back().gap.line_break && inputs[inputs.size() - 2].gap.line_break;
  inputs.insert(inputs.begin() + end.index,
                {.from = from, .label = std::move(label), .gap{.line_break = rows}});
  link(end.node, from);
  return end;
}

End Draft::append(NodeIndex node, NodeIndex from, std::string label) {
  return insert({node, static_cast<int>(graph_[node].inputs.size())}, from, std::move(label));
}

void Draft::erase(End end) {
  const NodeIndex old = at(end);
  std::vector<Wire>& inputs = graph_[end.node].inputs;
  inputs.erase(inputs.begin() + end.index);
  release(old, end);
}

void Draft::set_type(NodeIndex node, std::optional<NodeIndex> type) {
  const std::optional<Wire> old = std::exchange(graph_[node].type, std::nullopt);
  if (old && !is_definition(old->from) && parent(old->from) == node) discard(old->from);
  if (type) put({node, End::type}, *type);
  touch(node);
}

void Draft::discard(NodeIndex top) {
  if (is_definition(top)) detach(top);
  for (Nodes pending{top}; !pending.empty();) {
    const NodeIndex node = pending.back();
    pending.pop_back();
    note(node).dead = true;
    for_each_child(graph_, graph_[node], [&](NodeIndex child) {
      if (parent(child) == node) pending.push_back(child);
    });
  }
}

std::unordered_map<NodeIndex, NodeIndex> Draft::copy(const Graph& from, const Nodes& tops,
                                                     const std::function<NodeIndex(NodeIndex)>& outside) {
  std::unordered_map<NodeIndex, NodeIndex> copies;
  std::unordered_map<StableId, StableId> ids;
  Nodes originals;
  for (const NodeIndex top : tops) {
    for (const NodeIndex original : preorder(from, top)) {
      const NodeIndex node = add(NodeKind::Hole);
      graph_[node] = from[original];
      ids.emplace(std::exchange(graph_[node].id, provisional_id(node)), provisional_id(node));
      if (is_unnamed_let(graph_[node])) graph_[node].text.clear();
      copies.emplace(original, node);
      originals.push_back(original);
    }
  }
  for (const NodeIndex original : originals) {
    const NodeIndex node = copies.at(original);
    for (NodeIndex& member : graph_[node].members) note(member = copies.at(member)).parent = node;
    const auto count = static_cast<int>(graph_[node].inputs.size());
    for (int index = graph_[node].type ? End::type : 0; index < count; ++index) {
      const NodeIndex old = at({node, index});
      const NodeIndex source = copies.contains(old) ? copies.at(old) : outside(old);
      link(node, wire({node, index}).from = source);
    }
    const auto placed = from.placements.find(from[original].id);
    if (placed == from.placements.end()) continue;
    Placement copied = placed->second;
    for (const auto& [id, by_name] : std::exchange(copied.references, {}))
      copied.references[ids.contains(id) ? ids.at(id) : id] = by_name;
    placement(node) = std::move(copied);
  }
  return copies;
}

void Draft::set_id(NodeIndex node, StableId id) {
  graph_.placements.erase(id);
  if (auto placed = graph_.placements.extract(graph_[node].id)) {
    placed.key() = id;
    graph_.placements.insert(std::move(placed));
  }
  graph_[node].id = id;
}

}  // namespace toco::editor::edit
