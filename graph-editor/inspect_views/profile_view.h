#pragma once

#include "graph-editor/inspect_views/inspection.h"
#include "graph-editor/paint/brush.h"

namespace toco::editor::inspect {

/// Tags above the cards in view: time, activity, copies, reads that are out of range, and the GPU.
void paint_profile(Inspection& inspection, const Brush& brush);

/// The same for the whole program, as a list.
void draw_profile_panel(Inspection& inspection);

}  // namespace toco::editor::inspect
