// The trip through text, for only the part of a module that an edit has changed. Both functions may decline,
// and then the trip of the whole module decides.
#pragma once

#include <optional>
#include <string>

#include "compiler/graph/project.h"
#include "compiler/graph/stretch.h"

namespace toco::syntax {

/// True only if the text of `graph` would be read as the same graph, given that this holds for `old` and that
/// the two differ only in `changed`.
bool survives_text(const graph::Graph& old, const graph::Graph& graph, graph::Stretch changed);

/// Gives `module` the source that `print` would, and the graph that `parse` would make of that, with no
/// diagnostic. `old` has been through both with none, and its graph differs only in `changed`.
/// @return The stretch in which the graphs then differ. If there is none, `module` is as it was.
std::optional<graph::Stretch> reprint(const Module& old, Module& module, graph::Stretch changed);

/// Gives a graph the locations of one from which it has no `changed_stretch`.
void locate_as(graph::Graph& graph, const graph::Graph& like);

}  // namespace toco::syntax
