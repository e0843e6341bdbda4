#include "graph-editor/ui/x11_scale.h"

#include <SDL_syswm.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace toco::editor {

float x11_scale(SDL_Window* window) {
  SDL_SysWMinfo system{};
  SDL_VERSION(&system.version);
  if (SDL_GetWindowWMInfo(window, &system) == SDL_FALSE || system.subsystem != SDL_SYSWM_X11) return 1;
  const auto number = [](const char* text) { return text == nullptr ? 0 : std::strtof(text, nullptr); };
  float scale = number(std::getenv("GDK_SCALE"));
  if (!(scale > 1)) scale = number(XGetDefault(system.info.x11.display, "Xft", "dpi")) / 96;
  return scale > 1 ? std::min(std::round(scale * 4) / 4, 4.0F) : 1;
}

}  // namespace toco::editor
