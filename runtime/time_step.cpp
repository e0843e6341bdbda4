#include "runtime/time_step.h"

#include <algorithm>
#include <cmath>

namespace toco {

int TimeStep::advance(Seconds elapsed) {
  owed_ += std::max(elapsed, Seconds{0});
  const double due = std::floor(owed_ / tick_);
  owed_ -= due * tick_;
  return static_cast<int>(std::min(due, std::ceil(max_catch_up / tick_)));
}

float TimeStep::fraction(Seconds frame, bool ticked) const {
  return static_cast<float>(std::clamp((owed_ - frame) / tick_ + (ticked ? 1 : 0), 0.0, 1.0));
}

}  // namespace toco
