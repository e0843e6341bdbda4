#include "compiler/graph/walk.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace toco::graph {
namespace {

bool same_wire(const Wire& a, const Wire& b) { return a.from == b.from && a.label == b.label; }

bool same_node(const Node& a, const Node& b) {
  const auto plain = [](const Node& n) {
    return std::tie(n.kind, n.op, n.flag, n.id, n.name, n.text, n.number, n.members);
  };
  return plain(a) == plain(b) && std::ranges::equal(a.inputs, b.inputs, same_wire) &&
         a.type.has_value() == b.type.has_value() && (!a.type || !b.type || same_wire(*a.type, *b.type));
}

std::vector<std::string_view> comments_of(const Graph& graph) {
  std::vector<std::string_view> comments;
  const auto add = [&](const Gap& gap) {
    for (const std::string& line : gap.lines) {
      if (!line.empty()) comments.emplace_back(line);
    }
  };
  for (const Node& node : graph.nodes) {
    add(node.gap);
    for_each_wire(node, [&](const Wire& wire) { add(wire.gap); });
    add(node.closing);
  }
  std::ranges::sort(comments);
  return comments;
}

/// Whether nothing in the expression refers to a value that changes or has a name. Callees do not count.
bool is_all_literals(const Graph& graph, NodeIndex top) {
  std::vector<NodeIndex> pending{top};
  while (!pending.empty()) {
    const Node& node = graph[pending.back()];
    pending.pop_back();
    if (is_member(node.kind) || node.kind == NodeKind::Name || node.kind == NodeKind::Block) return false;
    for (std::size_t k = node.kind == NodeKind::Call ? 1 : 0; k < node.inputs.size(); ++k)
      pending.push_back(node.inputs[k].from);
  }
  return true;
}

/// Drops the nodes that are not in `order`, and has that follow the others. The moves of `permute` then stay
/// among neighbours.
void close_gaps(std::vector<Node>& nodes, std::vector<NodeIndex>& order) {
  std::vector<std::optional<NodeIndex>> moved_to(nodes.size());
  for (const NodeIndex index : order) moved_to[slot(index)] = index;
  std::size_t count = 0;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    if (!moved_to[k]) continue;
    if (count != k) nodes[count] = std::move(nodes[k]);
    moved_to[k] = static_cast<NodeIndex>(count++);
  }
  if (count != order.size()) throw std::logic_error("a node has two owners");
  nodes.resize(count);
  for (NodeIndex& index : order) index = moved_to[slot(index)].value_or(index);
}

/// Brings the node at `order[k]` to `k`. It works in place, since fresh memory costs more than the moves.
void permute(std::vector<Node>& nodes, std::vector<NodeIndex> order) {
  for (std::size_t start = 0; start < order.size(); ++start) {
    if (slot(order[start]) == start) continue;
    Node held = std::move(nodes[start]);
    for (std::size_t to = start;;) {
      const std::size_t from = slot(std::exchange(order[to], static_cast<NodeIndex>(to)));
      if (from == start) {
        nodes[to] = std::move(held);
        break;
      }
      nodes[to] = std::move(nodes[from]);
      to = from;
    }
  }
}

}  // namespace

std::string_view name_of(NodeKind kind) {
  switch (kind) {
    case NodeKind::Module: return "module";
    case NodeKind::Use: return "use";
    case NodeKind::TypeAlias: return "type";
    case NodeKind::Input: return "in";
    case NodeKind::Test: return "test";
    case NodeKind::Let: return "let";
    case NodeKind::Function: return "fn";
    case NodeKind::Parameter: return "parameter";
    case NodeKind::State: return "state";
    case NodeKind::Next: return "next";
    case NodeKind::Output: return "out";
    case NodeKind::Return: return "return";
    case NodeKind::Expect: return "expect";
    case NodeKind::Integer: return "integer";
    case NodeKind::Float: return "float";
    case NodeKind::Bool: return "bool";
    case NodeKind::Text: return "text";
    case NodeKind::Template: return "template";
    case NodeKind::Hole: return "hole";
    case NodeKind::Name: return "name";
    case NodeKind::Operator: return "op";
    case NodeKind::Call: return "call";
    case NodeKind::Index: return "index";
    case NodeKind::Field: return "field";
    case NodeKind::Array: return "array";
    case NodeKind::Record: return "record";
    case NodeKind::With: return "with";
    case NodeKind::Block: return "block";
    case NodeKind::Lambda: return "lambda";
    case NodeKind::TypeName: return "type-name";
    case NodeKind::ArrayType: return "array-type";
    case NodeKind::RecordType: return "record-type";
    case NodeKind::EnumType: return "enum";
    case NodeKind::EnumCase: return "case";
  }
  return "";
}

std::vector<NodeIndex> preorder(const Graph& graph, NodeIndex top) {
  std::vector<NodeIndex> order;
  std::vector<NodeIndex> pending{top};
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    const auto before = static_cast<std::ptrdiff_t>(pending.size());
    for_each_child(graph, graph[order.back()], [&](NodeIndex child) { pending.push_back(child); });
    std::reverse(pending.begin() + before, pending.end());
  }
  return order;
}

std::optional<std::size_t> passed_through(const Graph& graph, NodeIndex node) {
  const Node& whole = graph[node];
  if (is_member(whole.kind) || whole.kind >= NodeKind::Block) return std::nullopt;
  std::optional<std::size_t> first;
  for (std::size_t k = whole.kind == NodeKind::Call ? 1 : 0; k < whole.inputs.size(); ++k) {
    const NodeKind kind = graph[whole.inputs[k].from].kind;
    if (kind == NodeKind::Lambda || kind == NodeKind::Function || kind == NodeKind::Use ||
        kind == NodeKind::TypeAlias)
      continue;
    if (whole.op == Op::When || !is_all_literals(graph, whole.inputs[k].from)) return k;
    if (!first) first = k;
  }
  return first;
}

void renumber(Graph& graph) {
  std::vector<NodeIndex> order = preorder(graph);
  std::vector<NodeIndex> moved_to(graph.nodes.size());
  for (std::size_t i = 0; i < order.size(); ++i) moved_to[slot(order[i])] = static_cast<NodeIndex>(i);
  for (const NodeIndex index : order) {
    Node& node = graph[index];
    for_each_wire(node, [&](Wire& wire) { wire.from = moved_to[slot(wire.from)]; });
    for (NodeIndex& member : node.members) {
      graph[member].owner = moved_to[slot(index)];
      member = moved_to[slot(member)];
    }
  }
  close_gaps(graph.nodes, order);
  permute(graph.nodes, std::move(order));
}

bool same_graph(const Graph& a, const Graph& b) {
  return std::ranges::equal(a.nodes, b.nodes, same_node) && a.placements == b.placements &&
         comments_of(a) == comments_of(b);
}

}  // namespace toco::graph
