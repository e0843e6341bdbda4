// What the compiler is asked for, and what it tells, when it makes a program of one `test` block.
#pragma once

#include <cstddef>
#include <vector>

#include "compiler/graph/diagnostic.h"

namespace toco {

/// A comparison that an `expect` is made of. Its sides are outputs, by their index in `ProgramInfo::outputs`.
struct Comparison {
  Place place;
  graph::Op op{};
  std::size_t failed = 0;  ///< An output that is present when both this and its `expect` fail.
  std::size_t left = 0;    ///< Present on those ticks, unless the operand is absent.
  std::size_t right = 0;
};

/// One instance of an `expect`; one in a function has an instance for each call.
struct Expectation {
  Place place;
  std::size_t output = 0;  ///< Its condition, as a bool output.
  std::vector<Comparison> comparisons;
};

struct TestPlan {
  ModuleId module{};
  graph::NodeIndex test{};
  bool draws = false;                     ///< Keep the main module's `screen`. Other outputs are left out.
  std::vector<Expectation> expectations;  ///< Filled in by the compiler.
};

}  // namespace toco
