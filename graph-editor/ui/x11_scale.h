#pragma once

struct SDL_Window;

namespace toco::editor {

/// The scale that an X11 desktop asks for, by `GDK_SCALE` or else `Xft.dpi`. It is 1 on other desktops.
float x11_scale(SDL_Window* window);

}  // namespace toco::editor
