#pragma once

#include <string>

#include "compiler/graph/graph.h"

namespace toco::syntax {

/// The graph's text view, with its closing section if it needs one. Parsing it gives the same graph, and
/// printing that gives the same text, provided that no definition hides another from one of its users.
/// @throws Error if the graph nests far deeper than text may.
std::string print(const graph::Graph& graph);

/// As `print` for a graph that was parsed, but first makes sure that the text gives that graph again.
/// @throws Error if it does not.
std::string print_verified(const graph::Graph& graph);

}  // namespace toco::syntax
