#pragma once

/// At global scope, makes the bytes of the file at `path` those from `name` up to `name_end`. The assembler
/// copies them in, which is far quicker than compiling an array. CMake must be told of it by OBJECT_DEPENDS.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared, and cannot stand in parentheses.
#define TOCO_BUILT_IN_FILE(Byte, name, path)                                      \
  asm(".pushsection .rodata\n.balign 16\n" #name ": .incbin \"" path "\"\n" #name \
      "_end:\n"                                                                   \
      ".popsection\n");                                                           \
  extern "C" __attribute__((visibility("hidden"))) const Byte name[], name##_end[]
// NOLINTEND(bugprone-macro-parentheses)
