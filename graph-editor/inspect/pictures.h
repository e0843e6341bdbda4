// Values that are best seen as pictures.
#pragma once

#include <optional>

#include "graph-editor/inspect/value.h"
#include "runtime/draw/picture.h"

namespace toco::editor::inspect {

/// If it is a record of `r`, `g`, `b` and perhaps `a`, from 0 to 1.
std::optional<Rgba> color_in(const Type& type, const Word* leaves);
/// `#FF8800`, or `#FF880080` if it is not opaque.
std::string color_code(Rgba color);

struct GridPicture {
  Picture picture;  ///< Its canvas has a unit for each cell.
  /// For a grid of numbers, those that are darkest and brightest.
  std::optional<std::pair<double, double>> range;
};
/// One layer of a grid that has cells. A large one is sampled, so the time is bounded. Cells that are neither
/// colours nor numbers get a hue from their value.
GridPicture picture_of_grid(const Type& item, const Array& grid, std::int32_t layer);

/// A command of `std.draw`, or an array of them. If they set no canvas, that of `game` is taken.
/// @throws Error if they cannot be drawn, or are too many to look at.
Picture picture_of_drawing(const Type& type, const Word* leaves, const Picture& game);

}  // namespace toco::editor::inspect
