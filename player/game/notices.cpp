#include "player/game/notices.h"

asm(".pushsection .rodata\n"
    "toco_notices: .incbin \"" TOCO_NOTICES
    "\"\n"
    "toco_notices_end:\n"
    ".popsection\n");

#pragma GCC visibility push(hidden)
extern "C" const char toco_notices[], toco_notices_end[];
#pragma GCC visibility pop

namespace toco::player {

std::string_view notices() { return {&toco_notices[0], &toco_notices_end[0]}; }

}  // namespace toco::player
