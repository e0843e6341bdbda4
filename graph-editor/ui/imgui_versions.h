// What differs between Dear ImGui 1.86, which Debian 12 has, and Debian 13's 1.90. Both take keys by
// scancode.
#pragma once

#include <imgui.h>

namespace toco::editor::imgui_versions {

#if IMGUI_VERSION_NUM < 18700
inline constexpr ImGuiKey keypad_enter = ImGuiKey_KeyPadEnter;
#else
inline constexpr ImGuiKey keypad_enter = ImGuiKey_KeypadEnter;
#endif

/// For how many seconds ImGui thinks that the key has been down: 0 on the frame of its press, and -1 if it is
/// up.
float& time_down(int scancode);

/// To be called after a change to `ImGuiIO::KeyMap`.
void keys_have_moved();

/// Gives the keyboard to the next widget, wherever it is now.
void focus_next();

/// Has ImGui tell the system where the caret is, for its input method.
void report_the_caret();

}  // namespace toco::editor::imgui_versions
