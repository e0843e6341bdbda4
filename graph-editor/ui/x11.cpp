#include "graph-editor/ui/x11.h"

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

std::optional<Modifiers> x11_modifiers(const SDL_SysWMmsg& message) {
  if (message.subsystem != SDL_SYSWM_X11 || message.msg.x11.event.type != KeyPress) return std::nullopt;
  const unsigned held = message.msg.x11.event.xkey.state;
  return Modifiers{(held & ControlMask) != 0, (held & ShiftMask) != 0, (held & Mod1Mask) != 0};
}

}  // namespace toco::editor
