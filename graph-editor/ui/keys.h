#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace toco::editor {

/// A key going down, repeating or coming up.
struct Keystroke {
  int scancode = 0;          ///< Its place: an `SDL_Scancode`.
  std::int32_t keycode = 0;  ///< What the user's layout has there: an `SDL_Keycode`.
  bool down = false;
  bool repeat = false;
  bool ctrl = false;
  bool shift = false;
  bool alt = false;
  std::string text;  ///< What it types.

  /// The keycode; but on a layout with no Latin letters, and for digits, that of the same place on a US one.
  [[nodiscard]] std::int32_t latin() const;
  [[nodiscard]] bool is_function_key() const;
  /// Whether it presses a chord such as `Ctrl+Shift+Z`, `Delete` or `?`. Keys have SDL's names.
  [[nodiscard]] bool presses(std::string_view chord) const;
};

}  // namespace toco::editor
