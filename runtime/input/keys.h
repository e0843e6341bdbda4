#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace toco {

/// A key's place on the keyboard, a mouse button, or a part of a controller.
enum class Key : std::uint16_t {};

enum class Side : std::uint8_t { Left, Right, Up, Down };

/// `scancode` is an `SDL_Scancode`.
Key keyboard_key(int scancode);
/// `button` is one of the `SDL_BUTTON_...` numbers.
Key mouse_button(int button);
/// The key that is held on a tick when the wheel turns that way.
Key wheel_key(Side side);
/// `button` is an `SDL_GameControllerButton`.
Key pad_button(int button);
/// The key that is held while a stick or trigger is pushed far enough. `axis` is an `SDL_GameControllerAxis`.
Key pad_axis_end(int axis, bool positive);
bool is_mouse_button(Key key);

/// The cases of `std.input`'s `Key` that this release knows.
std::vector<std::string_view> key_names();

/// The key that this case of `std.input`'s `Key` stands for, if this release knows it.
std::optional<Key> key_named(std::string_view name);

}  // namespace toco
