#pragma once

#include "compiler/graph/diagnostic.h"

namespace toco::syntax {

/// Turns each use of a name that the module defines into a wire from its definition, and reports names and
/// labels that are given twice. The `Name` nodes so replaced stay behind, owned by nothing.
void resolve(graph::Graph& graph, ModuleId module, Diagnostics& diagnostics);

}  // namespace toco::syntax
