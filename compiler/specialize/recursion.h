#pragma once

#include <map>

#include "compiler/graph/graph.h"

namespace toco::specialize {

/// At least one function of every circle of functions that name each other, with the use that closes it.
std::map<graph::NodeIndex, graph::Location> find_recursion(const graph::Graph& graph);

}  // namespace toco::specialize
