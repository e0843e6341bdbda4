#pragma once

#include <cstdint>

#include "runtime/rollback/messages.h"

namespace toco::rollback {

/// Turns real time into ticks. A guest's follows the host's by small changes of pace, and jumps or stands
/// only when it is far off.
class TickClock {
 public:
  TickClock() = default;
  TickClock(const Rules& rules, std::int32_t tick, Time now) : rules_(rules), position_(tick), last_(now) {}

  /// Lets time pass, but not beyond the tick `limit`. A limit never falls.
  void advance(Time now, std::int32_t limit);
  /// Says where the clock that it follows stood at `now`, as far as that can be known.
  void follow(double position, Time now);

  /// The ticks before this one are due.
  [[nodiscard]] std::int32_t tick() const { return static_cast<std::int32_t>(position_); }
  /// How far it is on the way to the next.
  [[nodiscard]] double fraction() const { return position_ - tick(); }
  [[nodiscard]] Time until_next(Time now) const;

 private:
  Rules rules_;
  double position_ = 0;
  double behind_ = 0;  ///< In ticks, and smoothed.
  Time last_{};
  bool follows_ = false;
};

}  // namespace toco::rollback
