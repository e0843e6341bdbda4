#include "runtime/input/keys.h"

#include <SDL_mouse.h>
#include <SDL_scancode.h>

namespace toco {
namespace {

constexpr int first_button = SDL_NUM_SCANCODES;

struct NamedKey {
  std::string_view name;
  int code;
};

constexpr NamedKey named_keys[] = {
    {"a", SDL_SCANCODE_A},
    {"b", SDL_SCANCODE_B},
    {"c", SDL_SCANCODE_C},
    {"d", SDL_SCANCODE_D},
    {"e", SDL_SCANCODE_E},
    {"f", SDL_SCANCODE_F},
    {"g", SDL_SCANCODE_G},
    {"h", SDL_SCANCODE_H},
    {"i", SDL_SCANCODE_I},
    {"j", SDL_SCANCODE_J},
    {"k", SDL_SCANCODE_K},
    {"l", SDL_SCANCODE_L},
    {"m", SDL_SCANCODE_M},
    {"n", SDL_SCANCODE_N},
    {"o", SDL_SCANCODE_O},
    {"p", SDL_SCANCODE_P},
    {"q", SDL_SCANCODE_Q},
    {"r", SDL_SCANCODE_R},
    {"s", SDL_SCANCODE_S},
    {"t", SDL_SCANCODE_T},
    {"u", SDL_SCANCODE_U},
    {"v", SDL_SCANCODE_V},
    {"w", SDL_SCANCODE_W},
    {"x", SDL_SCANCODE_X},
    {"y", SDL_SCANCODE_Y},
    {"z", SDL_SCANCODE_Z},
    {"digit_0", SDL_SCANCODE_0},
    {"digit_1", SDL_SCANCODE_1},
    {"digit_2", SDL_SCANCODE_2},
    {"digit_3", SDL_SCANCODE_3},
    {"digit_4", SDL_SCANCODE_4},
    {"digit_5", SDL_SCANCODE_5},
    {"digit_6", SDL_SCANCODE_6},
    {"digit_7", SDL_SCANCODE_7},
    {"digit_8", SDL_SCANCODE_8},
    {"digit_9", SDL_SCANCODE_9},
    {"left", SDL_SCANCODE_LEFT},
    {"right", SDL_SCANCODE_RIGHT},
    {"up", SDL_SCANCODE_UP},
    {"down", SDL_SCANCODE_DOWN},
    {"space", SDL_SCANCODE_SPACE},
    {"enter", SDL_SCANCODE_RETURN},
    {"escape", SDL_SCANCODE_ESCAPE},
    {"tab", SDL_SCANCODE_TAB},
    {"backspace", SDL_SCANCODE_BACKSPACE},
    {"insert", SDL_SCANCODE_INSERT},
    {"delete", SDL_SCANCODE_DELETE},
    {"home", SDL_SCANCODE_HOME},
    {"end", SDL_SCANCODE_END},
    {"page_up", SDL_SCANCODE_PAGEUP},
    {"page_down", SDL_SCANCODE_PAGEDOWN},
    {"left_shift", SDL_SCANCODE_LSHIFT},
    {"right_shift", SDL_SCANCODE_RSHIFT},
    {"left_ctrl", SDL_SCANCODE_LCTRL},
    {"right_ctrl", SDL_SCANCODE_RCTRL},
    {"left_alt", SDL_SCANCODE_LALT},
    {"right_alt", SDL_SCANCODE_RALT},
    {"left_super", SDL_SCANCODE_LGUI},
    {"right_super", SDL_SCANCODE_RGUI},
    {"caps_lock", SDL_SCANCODE_CAPSLOCK},
    {"pause", SDL_SCANCODE_PAUSE},
    {"minus", SDL_SCANCODE_MINUS},
    {"equals", SDL_SCANCODE_EQUALS},
    {"left_bracket", SDL_SCANCODE_LEFTBRACKET},
    {"right_bracket", SDL_SCANCODE_RIGHTBRACKET},
    {"backslash", SDL_SCANCODE_BACKSLASH},
    {"semicolon", SDL_SCANCODE_SEMICOLON},
    {"apostrophe", SDL_SCANCODE_APOSTROPHE},
    {"grave", SDL_SCANCODE_GRAVE},
    {"comma", SDL_SCANCODE_COMMA},
    {"period", SDL_SCANCODE_PERIOD},
    {"slash", SDL_SCANCODE_SLASH},
    {"f1", SDL_SCANCODE_F1},
    {"f2", SDL_SCANCODE_F2},
    {"f3", SDL_SCANCODE_F3},
    {"f4", SDL_SCANCODE_F4},
    {"f5", SDL_SCANCODE_F5},
    {"f6", SDL_SCANCODE_F6},
    {"f7", SDL_SCANCODE_F7},
    {"f8", SDL_SCANCODE_F8},
    {"f9", SDL_SCANCODE_F9},
    {"f10", SDL_SCANCODE_F10},
    {"f11", SDL_SCANCODE_F11},
    {"f12", SDL_SCANCODE_F12},
    {"keypad_0", SDL_SCANCODE_KP_0},
    {"keypad_1", SDL_SCANCODE_KP_1},
    {"keypad_2", SDL_SCANCODE_KP_2},
    {"keypad_3", SDL_SCANCODE_KP_3},
    {"keypad_4", SDL_SCANCODE_KP_4},
    {"keypad_5", SDL_SCANCODE_KP_5},
    {"keypad_6", SDL_SCANCODE_KP_6},
    {"keypad_7", SDL_SCANCODE_KP_7},
    {"keypad_8", SDL_SCANCODE_KP_8},
    {"keypad_9", SDL_SCANCODE_KP_9},
    {"keypad_plus", SDL_SCANCODE_KP_PLUS},
    {"keypad_minus", SDL_SCANCODE_KP_MINUS},
    {"keypad_multiply", SDL_SCANCODE_KP_MULTIPLY},
    {"keypad_divide", SDL_SCANCODE_KP_DIVIDE},
    {"keypad_period", SDL_SCANCODE_KP_PERIOD},
    {"keypad_enter", SDL_SCANCODE_KP_ENTER},
    {"mouse_left", first_button + SDL_BUTTON_LEFT},
    {"mouse_middle", first_button + SDL_BUTTON_MIDDLE},
    {"mouse_right", first_button + SDL_BUTTON_RIGHT},
    {"mouse_back", first_button + SDL_BUTTON_X1},
    {"mouse_forward", first_button + SDL_BUTTON_X2},
};

}  // namespace

Key keyboard_key(int scancode) { return static_cast<Key>(scancode); }

Key mouse_button(int button) { return static_cast<Key>(first_button + button); }

bool is_mouse_button(Key key) { return static_cast<int>(key) >= first_button; }

std::optional<Key> key_named(std::string_view name) {
  for (const NamedKey& key : named_keys) {
    if (key.name == name) return static_cast<Key>(key.code);
  }
  return std::nullopt;
}

}  // namespace toco
