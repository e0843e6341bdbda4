#include "graph-editor/ui/imgui_versions.h"

#include <SDL_keyboard.h>
#include <imgui_internal.h>

#include <algorithm>

namespace toco::editor::imgui_versions {
namespace {

void place_caret(int x, int y) {
  SDL_Rect caret{x, y, 1, static_cast<int>(ImGui::GetFontSize())};
  SDL_SetTextInputRect(&caret);
}

}  // namespace

#if IMGUI_VERSION_NUM < 18700

float& time_down(int scancode) { return ImGui::GetIO().KeysDownDuration[scancode]; }

void keys_have_moved() {}

void focus_next() { ImGui::SetKeyboardFocusHere(); }

void report_the_caret() { ImGui::GetIO().ImeSetInputScreenPosFn = place_caret; }

#else

float& time_down(int scancode) { return ImGui::GetKeyData(static_cast<ImGuiKey>(scancode))->DownDuration; }

// The map's first part leads back from scancodes. ImGui adds to it on each frame, but removes nothing.
void keys_have_moved() { std::fill_n(&ImGui::GetIO().KeyMap[0], ImGuiKey_LegacyNativeKey_END, -1); }

void focus_next() {
  // 1.90.1 looks for the widget only in the scope that has the focus.
  GImGui->NavFocusScopeId = GImGui->CurrentFocusScopeId;
  ImGui::SetKeyboardFocusHere();
}

void report_the_caret() {
  ImGui::GetIO().SetPlatformImeDataFn = [](ImGuiViewport* /*unused*/, ImGuiPlatformImeData* caret) {
    if (caret->WantVisible)
      place_caret(static_cast<int>(caret->InputPos.x), static_cast<int>(caret->InputPos.y));
  };
}

#endif

}  // namespace toco::editor::imgui_versions
