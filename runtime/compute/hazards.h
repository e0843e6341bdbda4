#pragma once

#include <span>
#include <vector>

#include "runtime/compute/device_memory.h"

namespace toco::compute {

/// What one command does with one range.
struct Access {
  Range range{};
  bool writes = false;
};

/// Tells where a barrier must go, from the ranges that the commands since the last one used.
class Hazards {
 public:
  Hazards();

  /// Notes a command. True if a barrier must come before it, which is then taken to be there.
  bool needs_barrier(std::span<const Access> command);

 private:
  std::vector<Access> open_;
};

}  // namespace toco::compute
