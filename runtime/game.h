#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/draw/picture.h"
#include "runtime/draw/screen_port.h"
#include "runtime/input/input_ports.h"
#include "runtime/input/input_queue.h"
#include "vm/machine.h"

namespace toco {

/// A machine joined to input events and to a picture. It needs no window, clock or Vulkan, so it can be shown
/// in a window of its own or in a texture.
class Game {
 public:
  using Hook = std::function<void()>;

  /// `machine` must outlive the game. The hooks, which may be empty, run just before and after each `step`.
  /// @throws Error if `screen` has the wrong type.
  explicit Game(Machine& machine, Hook before_tick = {}, Hook after_tick = {});

  /// Where the host puts its events. Positions are in the pixels of `run`'s `target`.
  InputQueue& input() { return input_; }

  /// Runs one frame's ticks. Only the last computes `screen`, and only if `draw` is set. But once `screen`
  /// has been absent every tick computes it, since any of them may give the picture that stays.
  void run(std::int64_t ticks, PixelSize target, bool draw);

  /// The last `screen` that was present; a notice if the program has no such output.
  [[nodiscard]] const Picture& picture() const { return picture_; }

 private:
  Machine* machine_;
  Hook before_tick_;
  Hook after_tick_;
  InputQueue input_;
  InputPorts ports_;
  const OutputSlot* screen_;
  std::optional<ScreenPort> reader_;
  Picture picture_;
  bool screen_was_absent_ = false;
};

}  // namespace toco
