// The sizes of cards and of their parts.
#pragma once

#include "graph-editor/model/scene.h"

namespace toco::editor {

namespace metrics {
inline constexpr float header = 26;
inline constexpr float row = 24;
inline constexpr float line = 18;    ///< Of a formula or a note.
inline constexpr float margin = 12;  ///< Between a card's side and its contents.
inline constexpr float inset = 6;    ///< Between an inline editor's side and its text.
inline constexpr float swatch = 14;  ///< The room that a colour takes in a name's chip.
inline constexpr float frame_padding = 18;
inline constexpr float column_gap = 64;
inline constexpr float card_gap = 24;
}  // namespace metrics

/// Gives a described box its size and the places of its parts, with its corner at 0. Showing a wire by name
/// changes none of them.
void measure_box(Box& box, const Measure& measure);

/// Moves a box and all that is inside it, but no link.
void move_box(Scene& scene, std::size_t index, Spot by);

/// The least position of a card inside that frame.
Spot inner_corner(const Box& frame);

/// Makes a frame as large as its cards need. Its parameters and its result go as near those heights as they
/// can.
void fit_frame(Scene& scene, std::size_t index, std::optional<float> parameters_y,
               std::optional<float> result_y);

/// The plate behind a frame's parameters, and that behind its result. Empty if it has none.
Rect parameters_plate(const Box& frame);
Rect result_plate(const Box& frame);

}  // namespace toco::editor
