// Where two graphs of a module differ.
#pragma once

#include <cstddef>
#include <optional>

#include "compiler/graph/graph.h"

namespace toco::graph {

/// Some neighbouring top-level items, given by how many lie outside them. So it is the same stretch in two
/// graphs that differ only within it.
struct Stretch {
  std::size_t before = 0;
  std::size_t after = 0;
};

/// The least stretch outside which the items of two renumbered graphs have the same text, ids and placements.
/// None if they have throughout, and so has the module's own node.
std::optional<Stretch> changed_stretch(const Graph& old, const Graph& graph);

/// In a renumbered graph, the slot of the first node of a top-level item. After the last, the end of the
/// nodes.
std::size_t start_of_item(const Graph& graph, std::size_t item);

}  // namespace toco::graph
