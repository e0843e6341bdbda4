#pragma once

#include <string_view>

namespace toco::player {

/// The licence notices of the software in a built game.
std::string_view notices();

}  // namespace toco::player
