// From a module's graph, or its text, to the tree that a program holds.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "compiler/graph/graph.h"
#include "vm/values/tree.h"

namespace toco::quoting {

using values::Tree;

/// A wire from a definition.
struct Reference {
  graph::NodeIndex definition{};
  std::string_view member;  ///< What is picked from it, if it is a `Use`.
  bool as_type = false;
};
/// Gives the name that the tree has for it, with a point before a module's member.
using Namer = std::function<std::string(const Reference&)>;

/// The name that the text has for it.
std::string written(const graph::Graph& graph, const Reference& reference);

/// `top` and all that it owns, without comments, positions and what is bypassed.
/// @throws Error past `values::max_tree_depth`.
Tree tree_of(const graph::Graph& graph, graph::NodeIndex top, const Namer& namer);

/// Whether the text is definitions, and not an expression.
bool is_module_text(std::string_view source);

/// The tree of an expression, or a `module` of definitions. The text has `\n` line ends.
/// @throws Error with the line, column and cause of its first fault.
Tree parse_tree(std::string_view source);

}  // namespace toco::quoting
