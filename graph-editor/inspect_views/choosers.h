#pragma once

#include "graph-editor/inspect_views/inspection.h"
#include "graph-editor/paint/paint_scene.h"

namespace toco::editor::inspect {

/// The controls that choose the call and the item: on each frame in view, and in the corner of a function's
/// canvas. Call it while the canvas is painted.
void draw_choosers(Inspection& inspection, const Camera& camera);

}  // namespace toco::editor::inspect
