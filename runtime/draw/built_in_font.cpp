#include "runtime/draw/font.h"
#include "vm/built_in_file.h"

TOCO_BUILT_IN_FILE(unsigned char, toco_regular_font, TOCO_REGULAR_FONT);
TOCO_BUILT_IN_FILE(unsigned char, toco_bold_font, TOCO_BOLD_FONT);

namespace toco {

std::span<const unsigned char> built_in_font(bool bold) {
  if (bold) return {&toco_bold_font[0], &toco_bold_font_end[0]};
  return {&toco_regular_font[0], &toco_regular_font_end[0]};
}

}  // namespace toco
