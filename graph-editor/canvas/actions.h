// What keys and menus do on the canvas. Each `add_` appends to `Stage::actions`.
#pragma once

#include "graph-editor/canvas/stage.h"

namespace toco::editor::canvas {

void add_card_actions(Stage& stage);
void add_socket_actions(Stage& stage);
void add_clipboard_actions(Stage& stage);
void add_arranging_actions(Stage& stage);
void add_navigation_actions(Stage& stage);
/// These only fill the sheet of keys.
void add_gesture_actions(Stage& stage);

void enter_card(Stage& stage, const Box& box);
void rename_card(Stage& stage, const Box& box);
/// Whether `SetFormula` can retype it.
bool is_expression(const Box& box);
/// Deletes what has the focus: a wire, a row, a comment frame, or else the selected cards.
void delete_chosen(Stage& stage);

/// Tests for `Action::enabled`. All but the first are false on a canvas that cannot be changed.
std::function<bool()> has_selection(const Stage& stage);
std::function<bool()> editable(const Stage& stage);
std::function<bool()> with_cards(const Stage& stage, std::size_t least = 1);
std::function<bool()> with_card(const Stage& stage, std::function<bool(const Box&)> test);
std::function<bool()> with_socket(const Stage& stage, std::function<bool(const Box&, const Socket&)> test);

}  // namespace toco::editor::canvas
