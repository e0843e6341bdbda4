// What code that was compiled for profiling counts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"

namespace toco::native {

/// The name of the array of 64-bit counters that such code adds to.
constexpr const char* counters_symbol = "toco_counters";

struct Probe {
  enum class Kind : std::uint8_t {
    Kernel,  ///< Three counters: how often it ran, the cycles that it took, and its dispatches.
    Region,  ///< One counter: how often it was entered.
  };
  Kind kind = Kind::Region;
  std::string function;
  std::string operation;
  std::size_t counter = 0;
  std::vector<ir::OriginId>
      origins;  ///< A kernel's own, then those of the array operations fused into it; or a region's nodes.
};

struct Probes {
  std::vector<Probe> list;
  std::size_t counters = 0;
};

}  // namespace toco::native
