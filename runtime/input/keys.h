#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace toco {

/// A key's place on the keyboard, or a mouse button.
enum class Key : std::uint16_t {};

/// `scancode` is an `SDL_Scancode`.
Key keyboard_key(int scancode);
/// `button` is one of the `SDL_BUTTON_...` numbers.
Key mouse_button(int button);
bool is_mouse_button(Key key);

/// The key that this case of `std.input`'s `Key` stands for, if this release knows it.
std::optional<Key> key_named(std::string_view name);

}  // namespace toco
