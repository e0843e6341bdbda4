#pragma once

#include <cstdint>

#include "runtime/sound/frame.h"

namespace toco::sound {

/// Keeps a sound card a short, steady way behind the ticks, though the two have different clocks and ticks
/// come unevenly. It watches the *backlog*: the frames that ticks have given and the card has not played.
class Pacer {
 public:
  /// How many frames of the ticks' time pass in one of the card's. It is within half a per cent of 1.
  [[nodiscard]] double speed() const { return speed_; }
  /// The least backlog that it aims for. It grows while ticks come late, and shrinks when they stop doing so.
  [[nodiscard]] double margin() const { return margin_; }

  /// Notes the backlog after the card has taken `frames`. Gives how much of it to skip, which is nothing
  /// unless a burst of ticks has left far too much.
  double observe(double backlog, std::int64_t frames, std::int64_t tick_frames);
  /// The backlog has run out: because a tick is `late`, or else for a pause.
  void ran_dry(bool late);

 private:
  static constexpr double least_margin = 0.010 * rate;

  double speed_ = 1;
  double drift_ = 0;
  double margin_ = least_margin;
  double lowest_ = 0;
  std::int64_t observed_ = 0;
};

}  // namespace toco::sound
