#include "runtime/rollback/tick_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;

/// After a longer stop the game goes on where it was.
constexpr Time most_catch_up = 250ms;
constexpr Time far_off = 150ms;
/// A small error is made up for in about this time, and with no more change of pace than `most_change`.
constexpr Time settling_time = 1s;
constexpr double most_change = 0.05;
/// The weight of one report, against jitter.
constexpr double smoothing = 0.1;

}  // namespace

void TickClock::advance(Time now, std::int32_t limit) {
  const double passed = rules_.ticks_in(std::clamp(now - std::exchange(last_, now), Time(), most_catch_up));
  double gain = passed * std::clamp(behind_ / rules_.ticks_in(settling_time), -most_change, most_change);
  if (std::abs(behind_) > rules_.ticks_in(far_off) + 1) gain = std::max(behind_, -passed);
  const double furthest = std::nextafter(limit + 1.0, 0.0);
  gain = std::min(gain, std::max(furthest - position_ - passed, 0.0));
  behind_ -= gain;
  position_ = std::min(position_ + passed + gain, furthest);
}

void TickClock::follow(double position, Time now) {
  const double behind = position - position_ - rules_.ticks_in(std::min(now - last_, most_catch_up));
  behind_ += (behind - behind_) * (std::exchange(follows_, true) ? smoothing : 1);
}

Time TickClock::until_next(Time now) const {
  const std::chrono::duration<double, std::nano> left((1 - fraction()) *
                                                      static_cast<double>(rules_.tick_nanoseconds));
  return std::max(std::chrono::ceil<Time>(left) - (now - last_), Time());
}

}  // namespace toco::rollback
