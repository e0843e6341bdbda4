// The compiled forms of assets, which are used where they lie in memory.
#pragma once

#include <cstdint>
#include <string_view>

namespace toco::assets {

enum class Kind : std::uint8_t { Image, Font, Sound, Model };

/// Checks a whole form, so that its view can be trusted, and gives its kind.
/// @throws Error, without naming a file, if it is damaged or of a later version.
Kind check_form(std::string_view bytes);

}  // namespace toco::assets
