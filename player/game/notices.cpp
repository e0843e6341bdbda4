#include "player/game/notices.h"

#include "vm/built_in_file.h"

TOCO_BUILT_IN_FILE(char, toco_notices, TOCO_NOTICES);

namespace toco::player {

std::string_view notices() { return {&toco_notices[0], &toco_notices_end[0]}; }

}  // namespace toco::player
