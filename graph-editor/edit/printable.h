#pragma once

#include "graph-editor/edit/draft.h"

namespace toco::editor::edit {

bool holds_comment(const graph::Gap& gap);

/// Mends what text cannot say: a pipe with nothing to its left, plain pieces of a text side by side, and
/// comments in places that have no room for one.
void make_printable(Draft& draft);

}  // namespace toco::editor::edit
