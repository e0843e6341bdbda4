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

}  // namespace toco
