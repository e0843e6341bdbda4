// A graph as a value. docs/formats.md describes it.
#pragma once

#include "compiler/graph/graph.h"
#include "vm/store/value.h"

namespace toco::graph {

/// A cell with one list of nodes for the module itself, and one for each of its items. Wires hold stable ids,
/// so a change to one item leaves the others' values as they were. Locations are left out.
store::Value to_value(const Graph& graph);

/// One of those lists: for the root, or for a top-level item.
store::Value part_value(const Graph& graph, NodeIndex top);

/// The nodes are in preorder.
/// @throws store::Damaged unless it is a graph in which each node has the wires that its kind needs.
Graph from_value(const store::Value& value);

}  // namespace toco::graph
