// Differences and conflicts, drawn over the cards that they concern.
#pragma once

#include <span>

#include "graph-editor/paint/brush.h"
#include "graph-editor/version_views/comparer.h"

namespace toco::editor {

ImU32 color_of(versions::Difference::Kind kind);

/// Outlines the cards of the scene, whose module is `module`, and says below each what has happened. A
/// removed definition is an empty card where it stood, and a move is a line from there.
void paint_changes(const Brush& brush, const Scene& scene, const Module& module,
                   std::span<const Comparer::Change> changes, std::span<const versions::Conflict> conflicts);

}  // namespace toco::editor
