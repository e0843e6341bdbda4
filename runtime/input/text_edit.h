#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace toco {

/// A longer paste is cut to this, between two characters.
constexpr std::size_t max_paste_bytes = std::size_t{64} << 10;

/// One `Edit` of std.typing.
struct TextEdit {
  std::string_view kind;  ///< A case of its `Kind`.
  std::string text;       ///< What `insert` puts in.
  bool select = false;
  bool word = false;

  friend bool operator==(const TextEdit&, const TextEdit&) = default;
};

/// The edit that puts in typed or pasted text: as valid UTF-8, with `\n` for line ends and no other control
/// character but tabs.
TextEdit insertion(std::string_view text);

/// What a key that goes down or repeats does to a text, if anything. It reads the clipboard for a paste.
/// `scancode` is an `SDL_Scancode`, and `keycode` the `SDL_Keycode` that the user's layout has there.
std::optional<TextEdit> edit_of_key(int scancode, int keycode, bool ctrl, bool shift);

}  // namespace toco
