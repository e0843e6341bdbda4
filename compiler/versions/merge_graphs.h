#pragma once

#include "compiler/graph/graph.h"

namespace toco::versions {

/// The changes from `base` to `ours` and to `theirs`, in one graph. All are in preorder.
///
/// Where they disagree, the innermost statement gets a `ConflictMark`. Its two sides each have all the
/// changes that agree, unless those cannot be told apart; the top-level item then has the mark, with the
/// sides as they were.
/// @throws Error if the result cannot be written as text.
graph::Graph merge_graphs(const graph::Graph& base, const graph::Graph& ours, const graph::Graph& theirs);

}  // namespace toco::versions
