#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/geometry.h"
#include "runtime/input/controllers.h"
#include "runtime/input/input_queue.h"
#include "runtime/vulkan/handle.h"
#include "runtime/window_ports.h"

struct SDL_Cursor;
struct SDL_Window;
union SDL_Event;

namespace toco {

/// Has the first pick of a window's events. What it takes, the game does not see.
class WindowListener {
 public:
  WindowListener() = default;
  WindowListener(const WindowListener&) = delete;
  WindowListener& operator=(const WindowListener&) = delete;
  virtual ~WindowListener() = default;

  /// F1 to F12 went down or repeats, with neither Ctrl nor Alt. True takes it.
  virtual bool function_key(int number, bool shift, bool repeat) = 0;
  /// The left button went down. True takes it, and then `drag` is called for each move until it comes up.
  virtual bool press(Vec2 pixel) = 0;
  virtual void drag(Vec2 pixel) = 0;
};

/// A resizable SDL window that Vulkan can draw into. Alt+Enter switches it to full screen and back.
class Window {
 public:
  /// The window is hidden until `show`.
  /// @throws Error with advice if there is no display or no Vulkan driver. `alternative` ends the advice.
  explicit Window(const std::string& title, std::string_view alternative = {});

  [[nodiscard]] std::vector<const char*> vulkan_extensions() const;
  [[nodiscard]] vulkan::Handle<VkSurfaceKHR, VkInstance> create_surface(VkInstance instance) const;

  /// Shows the window, centred, at `size`: doubled on a 4K display, and shrunk if the display is too small.
  /// It has the `changes` from the start.
  void show(PixelSize size, WindowChanges changes = {});

  /// A size is shrunk to fit the display, and a monitor that does not exist is passed over.
  void change(const WindowChanges& changes);
  /// `name` is a case of `window.Cursor`. One that is unknown gives the arrow.
  void set_cursor(std::string_view name);
  /// Turns typed text on or off, and with it any input method, which may swallow keys.
  void set_typing(bool typing);
  Controllers& controllers() { return controllers_; }
  [[nodiscard]] WindowStatus status() const;
  /// The frames that its display shows in a second; 0 if that is not known.
  [[nodiscard]] int refresh_rate() const;

  /// Handles the events that have arrived, and passes on those of the keyboard, mouse and controllers.
  void poll(InputQueue& input, WindowListener& listener);

  /// Its size in real pixels, which on a HiDPI display are more than the desktop's points. Never empty.
  [[nodiscard]] PixelSize pixels() const;
  [[nodiscard]] bool visible() const;
  [[nodiscard]] bool closed() const { return closed_; }

  /// These are for a program that reads SDL's events itself, in place of `poll`.
  [[nodiscard]] SDL_Window* get() const { return window_.get(); }
  [[nodiscard]] Vec2 to_pixels(int x, int y) const;

 private:
  /// Holds SDL's video subsystem.
  struct Video {
    explicit Video(std::string_view alternative);
    ~Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
  };
  struct Destroy {
    void operator()(SDL_Window* window) const;
    void operator()(SDL_Cursor* cursor) const;
  };

  bool offer(const SDL_Event& event, WindowListener& listener);
  void handle(const SDL_Event& event, InputQueue& input);
  void handle_press(const SDL_Event& event, InputQueue& input);
  void set_full_screen(bool full);
  void place(PixelSize size, int display, bool scaled);
  [[nodiscard]] int display() const;

  Video video_;
  std::unique_ptr<SDL_Window, Destroy> window_;
  std::unique_ptr<SDL_Cursor, Destroy> cursor_;
  std::string cursor_name_ = "arrow";
  Controllers controllers_;
  bool typing_ = false;
  bool in_shortcut_ = false;  ///< The key that has just gone down types nothing.
  bool closed_ = false;
  bool dragging_ = false;
};

}  // namespace toco
