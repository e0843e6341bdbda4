#include "graph-editor/ui/keys.h"

#include <SDL_keyboard.h>

#include <utility>

namespace toco::editor {
namespace {

constexpr std::pair<std::string_view, SDL_Keycode> other_names[] = {
    {"Enter", SDLK_RETURN},       {"Enter", SDLK_KP_ENTER}, {"Esc", SDLK_ESCAPE}, {"Page Up", SDLK_PAGEUP},
    {"Page Down", SDLK_PAGEDOWN}, {"+", SDLK_KP_PLUS},      {"-", SDLK_KP_MINUS}, {"0", SDLK_KP_0}};

}  // namespace

std::int32_t Keystroke::latin() const {
  if (scancode >= SDL_SCANCODE_A && scancode <= SDL_SCANCODE_Z && keycode > 0xff) {
    return 'a' + scancode - SDL_SCANCODE_A;
  }
  if (scancode >= SDL_SCANCODE_1 && scancode <= SDL_SCANCODE_0) {
    return '0' + (scancode - SDL_SCANCODE_1 + 1) % 10;
  }
  return keycode;
}

bool Keystroke::is_function_key() const {
  return scancode >= SDL_SCANCODE_F1 && scancode <= SDL_SCANCODE_F12;
}

bool Keystroke::presses(std::string_view chord) const {
  if (!down || chord.empty()) return false;
  const auto has = [&](std::string_view part) { return chord.find(part) != std::string_view::npos; };
  if (ctrl != has("Ctrl+") || alt != has("Alt+")) return false;
  const std::string name(chord.size() < 2 ? chord : chord.substr(chord.rfind('+', chord.size() - 2) + 1));
  // A sign may need Shift on the user's layout.
  if (name == text && name == chord && SDL_ispunct(name[0]) != 0) return true;
  if (shift != has("Shift+")) return false;
  for (const auto& [other, code] : other_names) {
    if (name == other && keycode == code) return true;
  }
  const SDL_Keycode named = SDL_GetKeyFromName(name.c_str());
  return named != SDLK_UNKNOWN && (named == latin() || named == keycode);
}

}  // namespace toco::editor
