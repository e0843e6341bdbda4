#pragma once

#include <string_view>

namespace toco::build {

/// All of a game but its program and pack, as one relocatable object: the start-up code, the player, the
/// runtime and the static libraries under them. player/game/ makes it when Toco is built.
std::string_view player_object();

}  // namespace toco::build
