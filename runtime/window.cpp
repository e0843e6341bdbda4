#include "runtime/window.h"

#include <SDL.h>
#include <SDL_vulkan.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "runtime/vulkan/instance.h"
#include "vm/error.h"

namespace toco {
namespace {

constexpr int smallest_side = 64;

constexpr std::pair<std::string_view, SDL_SystemCursor> cursor_shapes[] = {
    {"hand", SDL_SYSTEM_CURSOR_HAND},       {"text", SDL_SYSTEM_CURSOR_IBEAM},
    {"cross", SDL_SYSTEM_CURSOR_CROSSHAIR}, {"move", SDL_SYSTEM_CURSOR_SIZEALL},
    {"resize_x", SDL_SYSTEM_CURSOR_SIZEWE}, {"resize_y", SDL_SYSTEM_CURSOR_SIZENS},
    {"wait", SDL_SYSTEM_CURSOR_WAIT},       {"forbidden", SDL_SYSTEM_CURSOR_NO}};

[[noreturn]] void throw_no_display(std::string_view alternative) {
  const char* display = std::getenv("DISPLAY");
  const char* driver = std::getenv("SDL_VIDEODRIVER");
  std::string cause = "DISPLAY is not set, and no Wayland compositor answers";
  if (driver != nullptr && *driver != '\0') {
    cause = fmt::format("SDL_VIDEODRIVER={} offers none", driver);
  } else if (display != nullptr && *display != '\0') {
    cause = fmt::format("nothing answers at DISPLAY={}", display);
  }
  throw Error(
      fmt::format("no display to open a window on: {}. Run this from a desktop (or through `ssh -X` or "
                  "`xvfb-run`){}",
                  cause, alternative));
}

bool is_full_screen_chord(const SDL_Keysym& key) {
  return (key.mod & KMOD_ALT) != 0 &&
         (key.scancode == SDL_SCANCODE_RETURN || key.scancode == SDL_SCANCODE_KP_ENTER);
}

}  // namespace

Window::Video::Video(std::string_view alternative) {
  // SDL would turn Ctrl+C into an event, which a program stuck in a long tick never reads.
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) throw_no_display(alternative);
  // With no display SDL falls back on drivers that show nothing.
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (driver == "offscreen" || driver == "dummy" || driver == "evdev") {
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    throw_no_display(alternative);
  }
}

Window::Video::~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }

void Window::Destroy::operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }

void Window::Destroy::operator()(SDL_Cursor* cursor) const { SDL_FreeCursor(cursor); }

Window::Window(const std::string& title, std::string_view alternative) : video_(alternative) {
  if (SDL_Vulkan_LoadLibrary(nullptr) != 0) vulkan::throw_no_driver("none was found for this display");
  window_.reset(SDL_CreateWindow(
      title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
      SDL_WINDOW_VULKAN | SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  if (!window_) throw Error(fmt::format("cannot open a window: {}", SDL_GetError()));
  SDL_SetWindowMinimumSize(window_.get(), smallest_side, smallest_side);
  // An input method would swallow keys, or offer accents while one is held.
  SDL_StopTextInput();
}

std::vector<const char*> Window::vulkan_extensions() const {
  return vulkan::list_of<const char*>(SDL_Vulkan_GetInstanceExtensions, window_.get());
}

vulkan::Handle<VkSurfaceKHR, VkInstance> Window::create_surface(VkInstance instance) const {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  if (SDL_Vulkan_CreateSurface(window_.get(), instance, &surface) == SDL_FALSE) {
    vulkan::throw_no_driver(SDL_GetError());
  }
  return {instance, surface, vkDestroySurfaceKHR};
}

void Window::show(PixelSize size, WindowChanges changes) {
  const int wanted = std::exchange(changes.monitor, {}).value_or(-1);
  place(std::exchange(changes.size, {}).value_or(size),
        wanted >= 0 && wanted < SDL_GetNumVideoDisplays() ? wanted : display(), true);
  change(changes);
  SDL_ShowWindow(window_.get());
}

/// Centres it on the display. Unless `scaled`, `size` is already in the desktop's points.
void Window::place(PixelSize size, int display, bool scaled) {
  size = {std::max(1, size.width), std::max(1, size.height)};
  double scale = 1;
  if (SDL_Rect room; SDL_GetDisplayUsableBounds(display, &room) == 0 && room.w > 0 && room.h > 0) {
    // X11 has no scale factor, so a dense display shows only as a great many points.
    const int density = scaled ? std::max(1, std::min(room.w, room.h) / 1000) : 1;
    scale = std::min({static_cast<double>(density), 0.95 * room.w / size.width, 0.95 * room.h / size.height});
  }
  SDL_SetWindowSize(window_.get(), std::max(smallest_side, static_cast<int>(size.width * scale)),
                    std::max(smallest_side, static_cast<int>(size.height * scale)));
  const auto centered = static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(display));
  SDL_SetWindowPosition(window_.get(), centered, centered);
}

void Window::change(const WindowChanges& changes) {
  if (changes.title) SDL_SetWindowTitle(window_.get(), changes.title->c_str());
  if (changes.clipboard) SDL_SetClipboardText(changes.clipboard->c_str());
  const int monitor = changes.monitor.value_or(-1);
  const bool moves = monitor >= 0 && monitor < SDL_GetNumVideoDisplays() && monitor != display();
  if (!moves && !changes.size && !changes.full_screen) return;
  const bool full = changes.full_screen.value_or(status().full_screen);
  // A window leaves its display only while it does not fill it.
  if (moves || !full) set_full_screen(false);
  if (moves || changes.size) {
    PixelSize points;
    SDL_GetWindowSize(window_.get(), &points.width, &points.height);
    place(changes.size.value_or(points), moves ? monitor : display(), changes.size.has_value());
  }
  set_full_screen(full);
}

void Window::set_cursor(std::string_view name) {
  if (name == cursor_name_) return;
  cursor_name_ = name;
  SDL_SetRelativeMouseMode(name == "captured" ? SDL_TRUE : SDL_FALSE);
  SDL_ShowCursor(name == "hidden" ? SDL_DISABLE : SDL_ENABLE);
  std::unique_ptr<SDL_Cursor, Destroy> cursor;
  for (const auto& [known, shape] : cursor_shapes) {
    if (known == name) cursor.reset(SDL_CreateSystemCursor(shape));
  }
  SDL_SetCursor(cursor ? cursor.get() : SDL_GetDefaultCursor());
  cursor_ = std::move(cursor);
}

void Window::set_typing(bool typing) {
  if (std::exchange(typing_, typing) != typing) typing ? SDL_StartTextInput() : SDL_StopTextInput();
}

int Window::display() const { return std::max(0, SDL_GetWindowDisplayIndex(window_.get())); }

WindowStatus Window::status() const {
  const std::uint32_t flags = SDL_GetWindowFlags(window_.get());
  return {.focused = (flags & SDL_WINDOW_INPUT_FOCUS) != 0,
          .full_screen = (flags & SDL_WINDOW_FULLSCREEN) != 0,
          .monitor = display(),
          .monitors = std::max(1, SDL_GetNumVideoDisplays())};
}

int Window::refresh_rate() const {
  SDL_DisplayMode mode;
  return SDL_GetCurrentDisplayMode(display(), &mode) == 0 ? mode.refresh_rate : 0;
}

void Window::poll(InputQueue& input, WindowListener& listener) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (!offer(event, listener)) handle(event, input);
  }
  for (const PadEvent& event : controllers_.take()) input.apply(event);
}

bool Window::offer(const SDL_Event& event, WindowListener& listener) {
  if (event.type == SDL_KEYDOWN) {
    const SDL_Keysym& key = event.key.keysym;
    return key.scancode >= SDL_SCANCODE_F1 && key.scancode <= SDL_SCANCODE_F12 &&
           (key.mod & (KMOD_CTRL | KMOD_ALT)) == 0 &&
           listener.function_key(key.scancode - SDL_SCANCODE_F1 + 1, (key.mod & KMOD_SHIFT) != 0,
                                 event.key.repeat != 0);
  }
  if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) {
    dragging_ = listener.press(to_pixels(event.button.x, event.button.y));
    return dragging_;
  }
  if (event.type == SDL_MOUSEMOTION && dragging_) {
    dragging_ = (event.motion.state & SDL_BUTTON_LMASK) != 0;
    if (dragging_) listener.drag(to_pixels(event.motion.x, event.motion.y));
  }
  return false;
}

void Window::handle(const SDL_Event& event, InputQueue& input) {
  const bool captured = cursor_name_ == "captured";
  switch (event.type) {
    case SDL_QUIT: closed_ = true; break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) input.release_all();
      break;
    case SDL_KEYDOWN: handle_press(event, input); break;
    case SDL_TEXTINPUT:
      if (!in_shortcut_) input.type(insertion(event.text.text));
      break;
    case SDL_KEYUP:
      in_shortcut_ = false;
      input.set_key(keyboard_key(event.key.keysym.scancode), false);
      break;
    case SDL_MOUSEMOTION:
      input.add_motion({static_cast<double>(event.motion.xrel), static_cast<double>(event.motion.yrel)});
      if (!captured) input.move_pointer(to_pixels(event.motion.x, event.motion.y));
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      if (!captured) input.move_pointer(to_pixels(event.button.x, event.button.y));
      input.set_key(mouse_button(event.button.button), event.type == SDL_MOUSEBUTTONDOWN);
      break;
    case SDL_MOUSEWHEEL: input.turn_wheel({event.wheel.preciseX, event.wheel.preciseY}); break;
    default: controllers_.handle(event); break;
  }
}

void Window::handle_press(const SDL_Event& event, InputQueue& input) {
  const SDL_Keysym& key = event.key.keysym;
  const bool repeats = event.key.repeat != 0;
  // The right Alt key is AltGr on many layouts, and types.
  in_shortcut_ = (key.mod & (KMOD_CTRL | KMOD_LALT)) != 0;
  if (is_full_screen_chord(key)) {
    if (!repeats) set_full_screen(!status().full_screen);
    return;
  }
  if (!repeats) input.set_key(keyboard_key(key.scancode), true);
  if (!typing_) return;
  if (auto edit = edit_of_key(key.scancode, key.sym, (key.mod & KMOD_CTRL) != 0, (key.mod & KMOD_SHIFT) != 0))
    input.type(std::move(*edit));
}

void Window::set_full_screen(bool full) {
  SDL_SetWindowFullscreen(window_.get(), full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

Vec2 Window::to_pixels(int x, int y) const {
  PixelSize points;
  SDL_GetWindowSize(window_.get(), &points.width, &points.height);
  const PixelSize size = pixels();
  return {static_cast<double>(x) * size.width / std::max(1, points.width),
          static_cast<double>(y) * size.height / std::max(1, points.height)};
}

PixelSize Window::pixels() const {
  PixelSize size;
  SDL_Vulkan_GetDrawableSize(window_.get(), &size.width, &size.height);
  return {std::max(1, size.width), std::max(1, size.height)};
}

bool Window::visible() const {
  return (SDL_GetWindowFlags(window_.get()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) == 0;
}

}  // namespace toco
