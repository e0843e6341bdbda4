#pragma once

#include "graph-editor/canvas/canvas_view.h"

namespace toco::editor {

/// All that can be set on the last selected card or, if there is none, on the canvas on view.
void draw_inspector(Workspace& workspace, CanvasView& canvas);

}  // namespace toco::editor
