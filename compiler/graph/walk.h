// The tree that ownership makes of a graph. Nothing here recurses, since chains may be very long.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco::graph {

constexpr std::size_t slot(NodeIndex index) { return static_cast<std::size_t>(index); }

/// Whether nodes of this kind are listed in the `members` of another. A wire from one only refers to it;
/// a wire from any other node owns that node.
constexpr bool is_member(NodeKind kind) { return kind <= NodeKind::Expect || kind == NodeKind::EnumCase; }

/// Whether members of this kind give their name to a value, and not to a type, an output or a test.
constexpr bool defines_value(NodeKind kind) {
  return kind == NodeKind::Use || kind == NodeKind::Input || kind == NodeKind::Let ||
         kind == NodeKind::Function || kind == NodeKind::Parameter || kind == NodeKind::State;
}

/// The kind's name in stored graphs and in the closing section of a text. These never change.
std::string_view name_of(NodeKind kind);

/// The name that the text uses for a node, which for an unnamed `Let` is its `_7`.
inline const std::string& written_name(const Node& node) {
  return node.kind == NodeKind::Let && node.name.empty() ? node.text : node.name;
}

/// Calls `visit` with the node's type wire, if any, and then with each input.
template <class SomeNode, class Visit>
void for_each_wire(SomeNode& node, const Visit& visit) {
  if (node.type) visit(*node.type);
  for (auto& wire : node.inputs) visit(wire);
}

/// Calls `visit` with each node that `node` owns: its members, its type and then its inputs.
template <class Visit>
void for_each_child(const Graph& graph, const Node& node, const Visit& visit) {
  for (const NodeIndex member : node.members) visit(member);
  for_each_wire(node, [&](const Wire& wire) {
    if (!is_member(graph[wire.from].kind)) visit(wire.from);
  });
}

/// `top` and all that it owns, each node before its children.
std::vector<NodeIndex> preorder(const Graph& graph, NodeIndex top = Graph::root);

/// The input that a node gives when it is bypassed: the first that is neither a callee, a function nor made
/// of literals alone; or else the first that is neither of the former two. None for a definition, or with no
/// input.
std::optional<std::size_t> passed_through(const Graph& graph, NodeIndex node);

/// Numbers the nodes in preorder, drops those that nothing owns, and sets each member's `owner`.
void renumber(Graph& graph);

/// Whether two renumbered graphs differ only in how their text is laid out.
bool same_graph(const Graph& a, const Graph& b);

}  // namespace toco::graph
