#include "graph-editor/model/forms.h"

#include <algorithm>
#include <bit>
#include <span>

namespace toco::editor::forms {
namespace {

using graph::NodeKind;
using graph::Op;
using graph::Wire;

constexpr std::string_view numeric_prelude[] = {"vec2",   "vec3",     "vec4",      "ivec2", "ivec3", "dot",
                                                "length", "distance", "normalize", "cross", "clamp", "mix",
                                                "fract",  "sign",     "sin",       "cos",   "tan",   "asin",
                                                "acos",   "atan",     "atan2",     "exp",   "log",   "pow"};

bool is_numeric_function(std::string_view name) {
  if (const auto op = graph::find_builtin(name, false)) {
    return (*op >= Op::Present && *op <= Op::FromBits) || *op == Op::Len || *op == Op::Size || *op == Op::Sum;
  }
  return std::ranges::find(numeric_prelude, name) != std::end(numeric_prelude);
}

std::vector<Number> numbers(const Graph& graph, std::span<const Wire> wires) {
  std::vector<Number> all;
  for (const Wire& wire : wires) {
    const auto one = number(graph, wire.from);
    if (!one) return {};
    all.push_back(*one);
  }
  return all;
}

std::vector<Number> positional_numbers(const Graph& graph, const Node& call) {
  if (call.flag || !call.inputs.back().label.empty()) return {};
  return numbers(graph, std::span(call.inputs).subspan(1));
}

bool calls_draw(const Graph& graph, const Node& node, std::string_view name) {
  if (node.kind != NodeKind::Call) return false;
  const Node& callee = graph[node.inputs[0].from];
  if (callee.kind != NodeKind::Field || callee.name != name) return false;
  const Node& use = graph[callee.inputs[0].from];
  return use.kind == NodeKind::Use && !use.flag && use.text == "std.draw";
}

}  // namespace

bool is_operator(const Node& node, Op op) { return node.kind == NodeKind::Operator && node.op == op; }

bool is_choice(const Node& node) { return is_operator(node, Op::Else) || is_operator(node, Op::When); }

bool calls(const Graph& graph, const Node& node, std::string_view name) {
  if (node.kind != NodeKind::Call) return false;
  const Node& callee = graph[node.inputs[0].from];
  return callee.kind == NodeKind::Name && callee.name == name;
}

bool is_arithmetic(const Graph& graph, const Node& node) {
  if (node.kind == NodeKind::Operator) return !is_choice(node);
  if (node.kind != NodeKind::Call) return node.kind == NodeKind::Index;
  const Node& callee = graph[node.inputs[0].from];
  return callee.kind == NodeKind::Name && is_numeric_function(callee.name);
}

std::optional<Number> number(const Graph& graph, NodeIndex node) {
  const bool negated = is_operator(graph[node], Op::Negate);
  const NodeIndex literal = negated ? graph[node].inputs[0].from : node;
  const Node& leaf = graph[literal];
  const bool integer = leaf.kind == NodeKind::Integer;
  if (!integer && leaf.kind != NodeKind::Float) return std::nullopt;
  const double size = integer ? static_cast<double>(leaf.number) : std::bit_cast<double>(leaf.number);
  return Number{literal, negated ? -size : size, integer};
}

std::vector<Number> vector(const Graph& graph, NodeIndex node) {
  const Node& top = graph[node];
  const std::size_t count = top.inputs.size();
  if (top.kind == NodeKind::Record && count >= 2 && count <= 4) return numbers(graph, top.inputs);
  const bool constructor = (count == 3 && (calls(graph, top, "vec2") || calls(graph, top, "ivec2"))) ||
                           (count == 4 && (calls(graph, top, "vec3") || calls(graph, top, "ivec3"))) ||
                           (count == 5 && calls(graph, top, "vec4"));
  return constructor ? positional_numbers(graph, top) : std::vector<Number>{};
}

std::vector<Number> color(const Graph& graph, NodeIndex node) {
  const Node& top = graph[node];
  const std::size_t count = top.inputs.size();
  if (count == 2 && calls_draw(graph, top, "hex") && graph[top.inputs[1].from].kind == NodeKind::Integer) {
    return positional_numbers(graph, top);
  }
  if ((count == 4 || count == 5) && calls_draw(graph, top, "rgb")) return positional_numbers(graph, top);
  constexpr std::string_view channels[] = {"r", "g", "b", "a"};
  if (top.kind == NodeKind::Record && std::ranges::equal(top.inputs, channels, {}, &Wire::label)) {
    return numbers(graph, top.inputs);
  }
  return {};
}

std::vector<Number> points(const Graph& graph, NodeIndex node) {
  if (graph[node].kind != NodeKind::Array) return {};
  std::vector<Number> all;
  for (const Wire& item : graph[node].inputs) {
    const std::vector<Number> point = vector(graph, item.from);
    if (point.empty() || !calls(graph, graph[item.from], "vec2")) return {};
    all.insert(all.end(), point.begin(), point.end());
  }
  return all;
}

std::vector<Number> grid(const Graph& graph, NodeIndex node) {
  const Node& top = graph[node];
  if (top.kind != NodeKind::Array) return {};
  std::vector<Number> all;
  for (const Wire& wire : top.inputs) {
    const Node& row = graph[wire.from];
    if (row.kind != NodeKind::Array || row.inputs.size() != graph[top.inputs[0].from].inputs.size())
      return {};
    for (const Wire& cell : row.inputs) {
      const Node& item = graph[cell.from];
      const auto one = item.kind == NodeKind::Bool ? Number{cell.from, item.flag ? 1.0 : 0.0, true}
                                                   : number(graph, cell.from);
      if (!one || !one->integer) return {};
      all.push_back(*one);
    }
  }
  return all;
}

}  // namespace toco::editor::forms
