// What a program's nodes cost, in the terms of its graph.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"

namespace toco {

/// Only array operations and loops are timed, and only what is outside them is counted.
struct NodeCost {
  double own_seconds = 0;
  double seconds = 0;                   ///< For a call, with those of the nodes inside it.
  std::optional<std::uint64_t> active;  ///< The ticks on which its busiest part ran.
  std::optional<NodeRef> fused_into;    ///< The node that has taken over its work, and its time.
};

/// Of some ticks together. The nodes are the user's: work in the standard library counts for its call.
struct Costs {
  std::uint64_t ticks = 0;
  double seconds = 0;
  std::map<NodeRef, NodeCost> nodes;
};

class MeasuredProgram : public ProfiledProgram {
 public:
  /// The figures so far. They start again from zero, those of `report` too.
  virtual Costs take_costs() = 0;
};

/// An update of an array that cannot be done in place.
struct ArrayCopy {
  NodeRef update;
  std::optional<NodeRef> reader;  ///< What still needs the old array.
  std::string size;               ///< Such as `4096 bytes (1024 items of 4)`.
  std::string reason;             ///< A clause for the user.
};

struct Measurable {
  std::shared_ptr<MeasuredProgram> program;
  std::vector<ArrayCopy> copies;
};

/// As `compile_with_probes`, for the CPU.
/// @throws Error if the project has errors.
Measurable compile_measurable(const Project& project);

}  // namespace toco
