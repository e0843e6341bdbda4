#pragma once

#include <string>
#include <string_view>

namespace toco::assets {

/// Whether the bytes start as a TrueType or OpenType font does, or a collection of them.
bool is_font(std::string_view file);

/// The compiled form of such a file, or of a collection's first font.
/// @throws Error, without naming a file, if it is damaged or has no letters to draw.
std::string import_font(std::string_view file);

}  // namespace toco::assets
