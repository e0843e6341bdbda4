#include "runtime/input/keys.h"

#include <SDL_gamecontroller.h>
#include <SDL_mouse.h>
#include <SDL_scancode.h>

namespace toco {
namespace {

constexpr int first_button = SDL_NUM_SCANCODES;
constexpr int first_wheel = first_button + 256;
constexpr int first_motion = first_wheel + 4;
constexpr int first_pad_button = first_motion + 4;
/// Each axis has its negative end, and then its positive one.
constexpr int first_pad_end = first_pad_button + 256;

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
    {"wheel_left", first_wheel},
    {"wheel_right", first_wheel + 1},
    {"wheel_up", first_wheel + 2},
    {"wheel_down", first_wheel + 3},
    {"motion_left", first_motion},
    {"motion_right", first_motion + 1},
    {"motion_up", first_motion + 2},
    {"motion_down", first_motion + 3},
    {"pad_a", first_pad_button + SDL_CONTROLLER_BUTTON_A},
    {"pad_b", first_pad_button + SDL_CONTROLLER_BUTTON_B},
    {"pad_x", first_pad_button + SDL_CONTROLLER_BUTTON_X},
    {"pad_y", first_pad_button + SDL_CONTROLLER_BUTTON_Y},
    {"pad_back", first_pad_button + SDL_CONTROLLER_BUTTON_BACK},
    {"pad_guide", first_pad_button + SDL_CONTROLLER_BUTTON_GUIDE},
    {"pad_start", first_pad_button + SDL_CONTROLLER_BUTTON_START},
    {"pad_left_stick", first_pad_button + SDL_CONTROLLER_BUTTON_LEFTSTICK},
    {"pad_right_stick", first_pad_button + SDL_CONTROLLER_BUTTON_RIGHTSTICK},
    {"pad_left_shoulder", first_pad_button + SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {"pad_right_shoulder", first_pad_button + SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {"pad_up", first_pad_button + SDL_CONTROLLER_BUTTON_DPAD_UP},
    {"pad_down", first_pad_button + SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {"pad_left", first_pad_button + SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {"pad_right", first_pad_button + SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {"pad_left_trigger", first_pad_end + SDL_CONTROLLER_AXIS_TRIGGERLEFT * 2 + 1},
    {"pad_right_trigger", first_pad_end + SDL_CONTROLLER_AXIS_TRIGGERRIGHT * 2 + 1},
    {"left_stick_left", first_pad_end + SDL_CONTROLLER_AXIS_LEFTX * 2},
    {"left_stick_right", first_pad_end + SDL_CONTROLLER_AXIS_LEFTX * 2 + 1},
    {"left_stick_up", first_pad_end + SDL_CONTROLLER_AXIS_LEFTY * 2},
    {"left_stick_down", first_pad_end + SDL_CONTROLLER_AXIS_LEFTY * 2 + 1},
    {"right_stick_left", first_pad_end + SDL_CONTROLLER_AXIS_RIGHTX * 2},
    {"right_stick_right", first_pad_end + SDL_CONTROLLER_AXIS_RIGHTX * 2 + 1},
    {"right_stick_up", first_pad_end + SDL_CONTROLLER_AXIS_RIGHTY * 2},
    {"right_stick_down", first_pad_end + SDL_CONTROLLER_AXIS_RIGHTY * 2 + 1},
};

}  // namespace

Key keyboard_key(int scancode) { return static_cast<Key>(scancode); }

Key mouse_button(int button) { return static_cast<Key>(first_button + button); }

Key wheel_key(Side side) { return static_cast<Key>(first_wheel + static_cast<int>(side)); }

Key pad_button(int button) { return static_cast<Key>(first_pad_button + button); }

Key pad_axis_end(int axis, bool positive) {
  return static_cast<Key>(first_pad_end + axis * 2 + (positive ? 1 : 0));
}

bool is_mouse_button(Key key) {
  return static_cast<int>(key) >= first_button && static_cast<int>(key) < first_wheel;
}

std::vector<std::string_view> key_names() {
  std::vector<std::string_view> names;
  for (const NamedKey& key : named_keys) names.push_back(key.name);
  return names;
}

std::optional<Key> key_named(std::string_view name) {
  for (const NamedKey& key : named_keys) {
    if (key.name == name) return static_cast<Key>(key.code);
  }
  return std::nullopt;
}

}  // namespace toco
