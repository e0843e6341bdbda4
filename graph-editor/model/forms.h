// The shapes of expression that the editor shows in ways of their own. All go by form, in bounded depth.
#pragma once

#include <optional>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco::editor::forms {

using graph::Graph;
using graph::Node;
using graph::NodeIndex;

bool is_operator(const Node& node, graph::Op op);
/// An `else` or a `when`.
bool is_choice(const Node& node);
/// Whether it is a call of the built-in or prelude function `name`.
bool calls(const Graph& graph, const Node& node, std::string_view name);
/// An operator, an index or a call of a numeric function: what a formula is made of.
bool is_arithmetic(const Graph& graph, const Node& node);

struct Number {
  NodeIndex literal{};
  double value = 0;
  bool integer = false;
};
/// A number literal, with or without a minus sign.
std::optional<Number> number(const Graph& graph, NodeIndex node);

// These give the literals in the order of the text, and none if the node is not of that form.

/// `vec2(1, 2)` and its kin, or a record of two to four numbers.
std::vector<Number> vector(const Graph& graph, NodeIndex node);
/// `draw.hex(0x102030)`, `draw.rgb(1, 0, 0)` or `{r: 1, g: 0, b: 0, a: 1}`.
std::vector<Number> color(const Graph& graph, NodeIndex node);
/// An array of `vec2`s.
std::vector<Number> points(const Graph& graph, NodeIndex node);
/// An array of equally long arrays of integers, or of bools, which count as 0 and 1.
std::vector<Number> grid(const Graph& graph, NodeIndex node);

}  // namespace toco::editor::forms
