// How the debugger speaks of nodes.
#pragma once

#include <string>

#include "compiler/graph/graph.h"

namespace toco::editor::inspect {

/// A definition's name, or an expression as Toco, with `…` for what is deep or long in it.
std::string node_text(const graph::Graph& graph, graph::NodeIndex node);

/// Why a node that `Moment::why_absent` names lets nothing through: `fuel > 0 is not true`.
std::string gate_text(const graph::Graph& graph, graph::NodeIndex gate);

}  // namespace toco::editor::inspect
