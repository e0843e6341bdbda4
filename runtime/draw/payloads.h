// Reading the records of std.draw that commands refer to.
#pragma once

#include "runtime/draw/picture.h"
#include "runtime/value_view.h"
#include "vm/asset.h"

namespace toco {

Picture::Sheet read_sheet(const ValueView& sheet, const Assets& assets);
Picture::Figure read_figure(const ValueView& figure);
/// It has no stops if it has no colours, or if a number is not finite.
Picture::Gradient read_gradient(const ValueView& gradient);
/// False if a number is not finite.
bool read_style(const ValueView& style, const Assets& assets, Picture::Text& text);

/// Rounded, and from 0 to the largest side of an image.
int whole_texels(double length);

}  // namespace toco
