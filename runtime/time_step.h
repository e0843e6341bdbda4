#pragma once

#include <chrono>

namespace toco {

/// Turns the time that passes into whole ticks, so that a game's speed does not depend on the display's rate.
class TimeStep {
 public:
  using Seconds = std::chrono::duration<double>;

  /// The most time that one frame makes up for. On a machine that cannot keep up, the game slows down.
  static constexpr Seconds max_catch_up{0.125};

  explicit TimeStep(Seconds tick) : tick_(tick) {}

  /// Lets `elapsed` pass, and gives the number of ticks that became due. Time beyond `max_catch_up` is
  /// dropped.
  [[nodiscard]] int advance(Seconds elapsed);

  [[nodiscard]] Seconds tick() const { return tick_; }
  [[nodiscard]] Seconds until_next_tick() const { return tick_ - owed_; }

  /// For a frame on a display that shows one every `frame`: how far it is from one tick to the next. If the
  /// last `advance` gave ticks, that is on the way to the last of them, and otherwise to the coming one.
  /// Frames are shown one `frame` late, so that a tick's own never lies beyond it.
  [[nodiscard]] float fraction(Seconds frame, bool ticked) const;

 private:
  Seconds tick_;
  Seconds owed_{0};  ///< Less than one tick.
};

}  // namespace toco
