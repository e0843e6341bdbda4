#pragma once

#include <imgui.h>

#include <cstdint>

namespace toco::editor {

// clang-format off
enum class Icon : std::uint8_t {
  Undo, Redo, Play, Pause, Step, Restart, Plus, Close, Up, Down, Right, Maximise, Restore, Trash, Search,
  Folder, File, Code, Error, Warning, Check, Dot,
  PlayBack, StepBack, ToStart, ToEnd, Stop, Minus, Bookmark, Fit, Ghost,
};
// clang-format on

/// Draws it 16 points wide, around `center`.
void draw_icon(ImDrawList& list, Icon icon, ImVec2 center, ImU32 color);

}  // namespace toco::editor
