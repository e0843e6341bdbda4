#include "compiler/build/player_object.h"

// Its pages are not read from the disk until a game is built.
asm(".pushsection .rodata\n"
    "toco_player_object: .incbin \"" TOCO_PLAYER_OBJECT
    "\"\n"
    "toco_player_object_end:\n"
    ".popsection\n");

#pragma GCC visibility push(hidden)
extern "C" const char toco_player_object[], toco_player_object_end[];
#pragma GCC visibility pop

namespace toco::build {

std::string_view player_object() { return {&toco_player_object[0], &toco_player_object_end[0]}; }

}  // namespace toco::build
