// From places in a text to the nodes that are written there.
#pragma once

#include "compiler/graph/project.h"

namespace toco {

/// Calls `visit` with each place of a diagnostic.
template <class SomeDiagnostic, class Visit>
void for_each_place(SomeDiagnostic& diagnostic, const Visit& visit) {
  visit(diagnostic.place);
  for (auto& note : diagnostic.notes) visit(note.place);
}

/// Gives each place that has no `node` the one at its location, or else the one that has a wire there. Syntax
/// errors, and limits of the whole program, stay without.
void locate(const Project& project, Diagnostics& diagnostics);

}  // namespace toco
