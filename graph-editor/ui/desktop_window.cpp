#include "graph-editor/ui/desktop_window.h"

#include <SDL.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "graph-editor/ui/imgui_versions.h"

namespace toco::editor {
namespace {

using SdlText = std::unique_ptr<char, decltype(&SDL_free)>;

/// In the order of `ImGuiMouseCursor`.
constexpr std::array<SDL_SystemCursor, ImGuiMouseCursor_COUNT> cursor_shapes{
    SDL_SYSTEM_CURSOR_ARROW,    SDL_SYSTEM_CURSOR_IBEAM,  SDL_SYSTEM_CURSOR_SIZEALL,
    SDL_SYSTEM_CURSOR_SIZENS,   SDL_SYSTEM_CURSOR_SIZEWE, SDL_SYSTEM_CURSOR_SIZENESW,
    SDL_SYSTEM_CURSOR_SIZENWSE, SDL_SYSTEM_CURSOR_HAND,   SDL_SYSTEM_CURSOR_NO};
/// SDL's buttons, from 1.
constexpr std::array<ImGuiMouseButton, 5> buttons{ImGuiMouseButton_Left, ImGuiMouseButton_Middle,
                                                  ImGuiMouseButton_Right, 3, 4};

std::atomic<bool> woken = false;

const char* read_clipboard(void* /*unused*/) {
  static std::string text;
  text = SdlText(SDL_GetClipboardText(), SDL_free).get();
  return text.c_str();
}

Keystroke keystroke_of(const SDL_KeyboardEvent& event) {
  return {.scancode = event.keysym.scancode,
          .keycode = event.keysym.sym,
          .down = event.type == SDL_KEYDOWN,
          .repeat = event.repeat != 0,
          .ctrl = (event.keysym.mod & KMOD_CTRL) != 0,
          .shift = (event.keysym.mod & KMOD_SHIFT) != 0,
          // The right one is AltGr on many layouts, and types brackets.
          .alt = (event.keysym.mod & KMOD_LALT) != 0};
}

}  // namespace

DesktopWindow::DesktopWindow() : window_("Toco"), x11_scale_(x11_scale(window_.get())) {
  SDL_EnableScreenSaver();
  SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
  std::ranges::transform(cursor_shapes, cursors_.begin(), SDL_CreateSystemCursor);
  ImGuiIO& io = ImGui::GetIO();
  io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
  io.GetClipboardTextFn = read_clipboard;
  io.SetClipboardTextFn = [](void* /*unused*/, const char* text) { SDL_SetClipboardText(text); };
  imgui_versions::report_the_caret();
}

DesktopWindow::~DesktopWindow() { std::ranges::for_each(cursors_, SDL_FreeCursor); }

float DesktopWindow::pixels_per_point() const { return static_cast<float>(window_.to_pixels(1, 1).x); }

void DesktopWindow::show(const Settings& settings, float scale) {
  SDL_Rect room{0, 0, 1 << 14, 1 << 14};
  SDL_GetDisplayUsableBounds(std::max(0, SDL_GetWindowDisplayIndex(window_.get())), &room);
  const float points = scale / pixels_per_point();
  const auto side = [&](const char* name, float otherwise, int most) {
    return std::min(static_cast<int>(settings.number(name, otherwise, 100, 1e4) * points), most);
  };
  SDL_SetWindowMinimumSize(window_.get(), 480, 320);
  SDL_SetWindowSize(window_.get(), side("window.width", 1600, room.w), side("window.height", 960, room.h));
  SDL_SetWindowPosition(window_.get(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
  SDL_ShowWindow(window_.get());
  if (settings.flag("window.maximised", false)) SDL_MaximizeWindow(window_.get());
}

void DesktopWindow::remember_size(Settings& settings, float scale) const {
  if (!window_.visible()) return;
  const bool maximised = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MAXIMIZED) != 0;
  settings.set_flag("window.maximised", maximised);
  if (maximised) return;
  settings.set("window.width", static_cast<float>(window_.pixels().width) / scale);
  settings.set("window.height", static_cast<float>(window_.pixels().height) / scale);
}

void DesktopWindow::wake() {
  if (woken.exchange(true)) return;
  SDL_Event event{.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

DesktopWindow::News DesktopWindow::poll(EventQueue& queue, std::chrono::milliseconds patience,
                                        std::chrono::milliseconds rest) {
  News news;
  const std::uint64_t start = SDL_GetTicks64();
  for (bool came = false;;) {
    // `SDL_PollEvent` would stop at the events that an earlier call has pumped.
    SDL_PumpEvents();
    for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_USEREVENT) > 0;) {
      came = came ||
             (event.type != SDL_USEREVENT && event.type != SDL_SYSWMEVENT && event.type != SDL_POLLSENTINEL);
      take(event, queue, news);
    }
    last_look_ = SDL_GetTicks64();
    const auto left =
        (woken ? std::min(rest, patience) : patience).count() - static_cast<int>(last_look_ - start);
    if (came || left <= 0) break;
    SDL_WaitEventTimeout(nullptr, static_cast<int>(left));
    last_look_ = SDL_GetTicks64();
  }
  woken = false;
  return news;
}

// On X11, SDL takes a release and a press that come at once for a repeat. No real one starts so soon.
void DesktopWindow::take_key(Keystroke key, EventQueue& queue) {
  constexpr std::uint64_t soonest_repeat_ms = 100;
  if (modifiers_ && key.down && key.scancode < SDL_SCANCODE_LCTRL) {
    key.ctrl = modifiers_->ctrl;
    key.shift = modifiers_->shift;
    key.alt = modifiers_->alt;
  }
  if (key.repeat && last_look_ < last_press_ + soonest_repeat_ms) {
    key.repeat = key.down = false;
    queue.push(key);
    key.down = true;
  } else if (key.down && !key.repeat) {
    last_press_ = SDL_GetTicks64();
  }
  queue.push(std::move(key));
}

void DesktopWindow::take(const SDL_Event& event, EventQueue& queue, News& news) {
  const auto move_to = [&](int x, int y) {
    const Vec2 pixel = window_.to_pixels(x, y);
    queue.push(EventQueue::Motion{{static_cast<float>(pixel.x), static_cast<float>(pixel.y)}});
  };
  switch (event.type) {
    case SDL_QUIT: news.closing = true; break;
    case SDL_DROPFILE: news.dropped.emplace_back(SdlText(event.drop.file, SDL_free).get()); break;
    case SDL_DROPTEXT: SDL_free(event.drop.file); break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE) queue.push(EventQueue::Leave{});
      if (event.window.event == SDL_WINDOWEVENT_EXPOSED) news.exposed = true;
      break;
    case SDL_SYSWMEVENT: modifiers_ = x11_modifiers(*event.syswm.msg); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(keystroke_of(event.key), queue); break;
    case SDL_TEXTINPUT: queue.push_text(event.text.text); break;
    case SDL_MOUSEMOTION: move_to(event.motion.x, event.motion.y); break;
    case SDL_MOUSEWHEEL: queue.push(EventQueue::Wheel{{event.wheel.preciseX, event.wheel.preciseY}}); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      if (event.button.button < 1 || event.button.button > buttons.size()) break;
      move_to(event.button.x, event.button.y);
      queue.push(EventQueue::Button{buttons[event.button.button - 1], event.type == SDL_MOUSEBUTTONDOWN,
                                    last_look_, SDL_GetTicks64()});
      break;
    default: controllers().handle(event); break;
  }
}

void DesktopWindow::refresh(const std::string& title, bool typing) {
  if (std::exchange(title_, title) != title) SDL_SetWindowTitle(window_.get(), title.c_str());
  if (std::exchange(typing_, typing) != typing) typing ? SDL_StartTextInput() : SDL_StopTextInput();
  const ImGuiMouseCursor cursor = std::max<ImGuiMouseCursor>(ImGui::GetMouseCursor(), ImGuiMouseCursor_Arrow);
  if (std::exchange(cursor_, cursor) != cursor && cursors_[cursor] != nullptr)
    SDL_SetCursor(cursors_[cursor]);
}

}  // namespace toco::editor
