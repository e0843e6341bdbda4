#pragma once

#include <string>
#include <string_view>

namespace toco::assets {

/// The compiled form of a TrueType or OpenType file, or of a collection's first font.
/// @throws Error, without naming a file, if it is damaged or has no letters to draw.
std::string import_font(std::string_view file);

}  // namespace toco::assets
