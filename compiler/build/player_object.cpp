#include "compiler/build/player_object.h"

// player_object.s defines these.
#pragma GCC visibility push(hidden)
extern "C" const char toco_player_object[], toco_player_object_end[];
#pragma GCC visibility pop

namespace toco::build {

std::string_view player_object() { return {&toco_player_object[0], &toco_player_object_end[0]}; }

}  // namespace toco::build
