#include "graph-editor/inspect/node_text.h"

#include <fmt/core.h>

#include "compiler/graph/walk.h"

namespace toco::editor::inspect {
namespace {

using namespace graph;

constexpr int deepest = 6;
constexpr std::size_t longest_list = 60;

std::string text_of(const Graph& graph, NodeIndex index, int depth);

std::string list_of(const Graph& graph, const Node& node, std::size_t first, int depth) {
  std::string text;
  for (std::size_t k = first; k < node.inputs.size(); ++k) {
    if (k > first) text += ", ";
    if (text.size() > longest_list) return text + "…";
    if (!node.inputs[k].label.empty()) text += node.inputs[k].label + ": ";
    text += text_of(graph, node.inputs[k].from, depth + 1);
  }
  return text;
}

/// In parentheses if it binds more loosely than `user`, or as loosely on the right.
std::string operand(const Graph& graph, const Node& user, std::size_t k, int depth) {
  const Node& node = graph[user.inputs[k].from];
  std::string text = text_of(graph, user.inputs[k].from, depth + 1);
  if (node.kind != NodeKind::Operator || text == "…") return text;
  const bool bare =
      user.kind == NodeKind::Operator && (info(node.op).precedence > info(user.op).precedence ||
                                          (k == 0 && info(node.op).precedence == info(user.op).precedence));
  return bare ? text : "(" + text + ")";
}

std::string text_of(const Graph& graph, NodeIndex index, int depth) {
  const Node& node = graph[index];
  if (!node.name.empty() && node.kind != NodeKind::Field) return node.name;
  if (depth > deepest && !node.inputs.empty()) return "…";
  const auto input = [&](std::size_t k) { return operand(graph, node, k, depth); };
  switch (node.kind) {
    case NodeKind::Next: return "next " + graph[node.inputs[1].from].name;
    case NodeKind::Let:
    case NodeKind::Return:
    case NodeKind::Expect: return text_of(graph, node.inputs[0].from, depth + 1);
    case NodeKind::Integer:
    case NodeKind::Float: return node.text;
    case NodeKind::Bool: return node.flag ? "true" : "false";
    case NodeKind::Text: return '"' + (node.text.size() > longest_list ? "…" : node.text) + '"';
    case NodeKind::Template: return "\"…\"";
    case NodeKind::Hole: return "?";
    case NodeKind::Operator:
      if (node.inputs.size() > 1) return fmt::format("{} {} {}", input(0), info(node.op).spelling, input(1));
      return fmt::format("{}{}{}", info(node.op).spelling, node.op == Op::Not ? " " : "", input(0));
    case NodeKind::Call: return fmt::format("{}({})", input(0), list_of(graph, node, 1, depth));
    case NodeKind::Index: return fmt::format("{}[{}]", input(0), list_of(graph, node, 1, depth));
    case NodeKind::Field: return input(0) + "." + node.name;
    case NodeKind::Array: return "[" + list_of(graph, node, 0, depth) + "]";
    case NodeKind::Record: return "{" + list_of(graph, node, 0, depth) + "}";
    case NodeKind::With: return fmt::format("{{{} with {}}}", input(0), list_of(graph, node, 1, depth));
    default: return "…";
  }
}

}  // namespace

std::string node_text(const Graph& graph, NodeIndex node) { return text_of(graph, node, 0); }

std::string gate_text(const Graph& graph, NodeIndex gate) {
  const Node& node = graph[gate];
  const std::string whole = node_text(graph, gate);
  if (node.kind == NodeKind::Operator && node.op == Op::When)
    return fmt::format("`{}` is not true", node_text(graph, node.inputs[1].from));
  if (node.kind == NodeKind::Field)
    return fmt::format("`{}` is not `{}`", node_text(graph, node.inputs[0].from), node.name);
  if (node.kind == NodeKind::Input) return fmt::format("the event `{}` has not come", whole);
  const bool is_get = node.kind == NodeKind::Call && graph[node.inputs[0].from].kind == NodeKind::Name &&
                      graph[node.inputs[0].from].name == "get";
  return fmt::format("`{}` {}", whole, is_get ? "is out of range" : "gives nothing");
}

}  // namespace toco::editor::inspect
