// What each colour stands for in the views of time.
#pragma once

#include "graph-editor/ui/theme.h"

namespace toco::editor::time::colors {

inline constexpr ImU32 playhead = theme::accent;
inline constexpr ImU32 code_change = theme::warning;
inline constexpr ImU32 state_edit = IM_COL32(0x4f, 0xd6, 0xc8, 0xff);
inline constexpr ImU32 ghost = IM_COL32(0xc3, 0x9b, 0xff, 0xff);
inline constexpr ImU32 difference = theme::error;
inline constexpr ImU32 span = theme::good;
inline constexpr ImU32 bookmark = theme::selected;
inline constexpr ImU32 key = IM_COL32(0x9a, 0xa7, 0xbd, 0xff);
inline constexpr ImU32 pointer = IM_COL32(0x74, 0x86, 0xc9, 0xff);
inline constexpr ImU32 port = IM_COL32(0xe8, 0x8f, 0xc4, 0xff);

}  // namespace toco::editor::time::colors
