#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/ui/event_queue.h"
#include "graph-editor/ui/settings.h"
#include "graph-editor/ui/x11.h"
#include "runtime/window.h"

struct SDL_Cursor;

namespace toco::editor {

/// The editor's window, and what it has of the desktop: input, the clipboard, cursors and the display's
/// scale. It needs a current ImGui context.
class DesktopWindow {
 public:
  /// What has happened besides input.
  struct News {
    bool exposed = false;
    bool closing = false;
    std::vector<std::filesystem::path> dropped;
  };

  DesktopWindow();
  ~DesktopWindow();
  DesktopWindow(const DesktopWindow&) = delete;
  DesktopWindow& operator=(const DesktopWindow&) = delete;

  [[nodiscard]] const Window& window() const { return window_; }
  /// Pixels to a point, as the desktop is set up.
  [[nodiscard]] float natural_scale() const {
    return pixels_per_point() > 1 ? pixels_per_point() : x11_scale_;
  }

  /// Shows it at the remembered size, as far as the display has room.
  void show(const Settings& settings, float scale);
  void remember_size(Settings& settings, float scale) const;

  /// Takes all events that have come. If there are none it waits, until one comes or for `patience`. Those of
  /// `wake` end the wait only after `rest`.
  News poll(EventQueue& queue, std::chrono::milliseconds patience, std::chrono::milliseconds rest);
  /// Ends the wait of `poll`. Any thread may call it.
  static void wake();

  /// `poll` gives it the events of game controllers.
  Controllers& controllers() { return window_.controllers(); }

  /// Sets the title and ImGui's cursor. `typing` turns input methods on.
  void refresh(const std::string& title, bool typing);

 private:
  [[nodiscard]] float pixels_per_point() const;
  void take(const SDL_Event& event, EventQueue& queue, News& news);
  void take_key(Keystroke key, EventQueue& queue);

  Window window_;
  float x11_scale_;
  std::array<SDL_Cursor*, ImGuiMouseCursor_COUNT> cursors_{};
  ImGuiMouseCursor cursor_ = ImGuiMouseCursor_Arrow;
  std::string title_;
  bool typing_ = false;
  std::uint64_t last_look_ = 0;  ///< When there was last no event, in milliseconds.
  std::uint64_t last_press_ = 0;
  std::optional<Modifiers> modifiers_;  ///< Of the key event that comes next, if X11 has told them.
};

}  // namespace toco::editor
