// The gap before a definition has up to three parts: a comment that ends the line before, a *heading* up to
// its last blank line, and the definition's own comment.
#pragma once

#include "compiler/graph/graph.h"

namespace toco::editor::edit {

/// Takes the comment that ends the line before, if there is one.
graph::Gap take_trailing(graph::Gap& gap);
/// Takes all but the definition's own comment.
graph::Gap take_heading(graph::Gap& gap);
void prepend(graph::Gap& gap, graph::Gap front);
/// Puts a blank line before the definition's comments, unless there is one.
void set_apart(graph::Gap& gap);

}  // namespace toco::editor::edit
