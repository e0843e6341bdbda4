#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <variant>

#include "graph-editor/ui/keys.h"

namespace toco::editor {

/// Deals input out to ImGui's frames, in order. ImGui sees only how things stand at each frame, so each press
/// and release gets a frame to itself, and is followed by enough quiet ones for a popup to open and take the
/// keyboard.
class EventQueue {
 public:
  struct Motion {
    ImVec2 to;
  };
  struct Leave {};
  struct Button {
    ImGuiMouseButton button = 0;
    bool down = false;
    /// It happened between these times, in milliseconds. They differ if the editor was busy.
    std::uint64_t earliest = 0;
    std::uint64_t latest = 0;
  };
  struct Wheel {
    ImVec2 notches;
  };
  using Event = std::variant<Motion, Leave, Button, Wheel, Keystroke>;

  /// Sets up the keys of the current ImGui context.
  EventQueue();

  void push(Event event);
  /// Adds characters to the key that has just gone down, or else by themselves.
  void push_text(const std::string& text);

  /// Gives ImGui the next frame's input, and returns the key in it. With `hide_keys`, ImGui sees none go
  /// down.
  std::optional<Keystroke> feed(bool hide_keys);
  /// Whether more frames are needed before all input has had its effect.
  [[nodiscard]] bool busy() const { return !waiting_.empty() || quiet_frames_ > 0; }

 private:
  void feed_motion();
  void feed_button(const Button& event);
  void feed_key(const Keystroke& key, bool hidden);

  std::deque<Event> waiting_;
  int quiet_frames_ = 0;
  std::array<std::optional<std::uint64_t>, ImGuiMouseButton_COUNT> last_press_;
  ImVec2 pressed_at_;
};

}  // namespace toco::editor
