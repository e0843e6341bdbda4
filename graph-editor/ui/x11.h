// What SDL does not tell of X11.
#pragma once

#include <SDL_events.h>

#include <optional>

namespace toco::editor {

/// The scale that an X11 desktop asks for, by `GDK_SCALE` or else `Xft.dpi`. It is 1 on other desktops.
float x11_scale(SDL_Window* window);

struct Modifiers {
  bool ctrl = false;
  bool shift = false;
  bool alt = false;
};
/// Those that were held before it, if this is a key going down. SDL misses a release of less than 2 ms.
std::optional<Modifiers> x11_modifiers(const SDL_SysWMmsg& message);

}  // namespace toco::editor
