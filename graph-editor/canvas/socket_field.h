#pragma once

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

/// A socket's value as an ImGui item, which is dragged and clicked as it is on its card.
void draw_socket_field(Stage& stage, const Box& box, const Socket& socket, float width);

}  // namespace toco::editor::canvas
