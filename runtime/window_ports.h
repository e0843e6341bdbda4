// Between the ports of std.window and a window, which this knows nothing of.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "runtime/geometry.h"

namespace toco {

class Machine;

/// How a window stands, for the program.
struct WindowStatus {
  bool focused = true;
  bool full_screen = false;
  int monitor = 0;
  int monitors = 1;

  friend bool operator==(const WindowStatus&, const WindowStatus&) = default;
};

/// Changes that a program has asked for.
struct WindowChanges {
  std::optional<std::string> title;
  std::optional<PixelSize> size;  ///< In the desktop's points.
  std::optional<int> monitor;
  std::optional<bool> full_screen;
  std::optional<std::string> clipboard;
};

/// Reads `out window`. A request for a change counts on the tick when it appears or its value changes, so
/// one that stands does not undo what the user does to the window.
class WindowRequests {
 public:
  /// Call it before a new tick.
  static void want(Machine& machine);
  /// Call it after a new tick.
  void read(const Machine& machine);

  /// What has been asked for since the last call.
  WindowChanges take_changes() { return std::exchange(due_, {}); }
  /// These three are of the last tick. The cursor is a case of `window.Cursor`.
  [[nodiscard]] const std::string& cursor() const { return cursor_; }
  [[nodiscard]] bool allows_typing() const { return typing_; }
  [[nodiscard]] bool quits() const { return quits_; }

 private:
  WindowChanges last_;
  WindowChanges due_;
  std::string cursor_ = "arrow";
  bool typing_ = true;
  bool quits_ = false;
};

}  // namespace toco
