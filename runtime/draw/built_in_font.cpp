#include "runtime/draw/font.h"

// The assembler copies in the files that CMake found, which is far quicker than compiling them as arrays.
asm(".pushsection .rodata\n"
    ".balign 16\n"
    "toco_regular_font: .incbin \"" TOCO_REGULAR_FONT
    "\"\n"
    "toco_regular_font_end:\n"
    ".balign 16\n"
    "toco_bold_font: .incbin \"" TOCO_BOLD_FONT
    "\"\n"
    "toco_bold_font_end:\n"
    ".popsection\n");

#pragma GCC visibility push(hidden)
extern "C" const unsigned char toco_regular_font[], toco_regular_font_end[], toco_bold_font[],
    toco_bold_font_end[];
#pragma GCC visibility pop

namespace toco {

std::span<const unsigned char> built_in_font(bool bold) {
  if (bold) return {&toco_bold_font[0], &toco_bold_font_end[0]};
  return {&toco_regular_font[0], &toco_regular_font_end[0]};
}

}  // namespace toco
