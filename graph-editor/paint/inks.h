#pragma once

#include <imgui.h>

#include <cstddef>
#include <iterator>

namespace toco::editor {

/// The colour of a painted grid's cell that holds this number, which is not 0.
inline ImU32 ink_of(std::size_t number) {
  constexpr ImU32 inks[] = {0xffffa85c, 0xff5cc1ff, 0xff8fcb6c, 0xff7d6ff0,
                            0xfff08cb8, 0xffc5e03f, 0xffe8e1dd};
  return inks[(number - 1) % std::size(inks)];
}

}  // namespace toco::editor
