#pragma once

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

/// Appends to `Stage::actions` one for each macro that there is when the project is opened.
void add_macro_actions(Stage& stage);

}  // namespace toco::editor::canvas
