// What is drawn around and over the scene.
#pragma once

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

/// A row of ImGui items: the canvases that were entered, and the zoom.
void draw_breadcrumbs(Stage& stage);
/// The type, doc and problems of what is hovered.
void draw_tooltip(const Stage& stage);
/// Says how to begin, on a canvas with no cards.
void draw_first_steps(const Stage& stage, ImDrawList& list);
/// `card/NAME`, `body/NAME`, `plug/NAME[/LABEL]`, `pin/NAME/LABEL`, `box/…`, `label/…`, `number/NAME/N`,
/// `formula/NAME`, `wire/NAME/LABEL` and `comment/TITLE`, for what is in view. A card with no name goes by
/// its operation, and a socket with no label by its number.
void add_landmarks(const Stage& stage);

}  // namespace toco::editor::canvas
