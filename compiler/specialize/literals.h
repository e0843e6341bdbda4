#pragma once

#include "compiler/specialize/value.h"

namespace toco::specialize {

/// Exact arithmetic on constant integer literals, which stays untyped. The operation must be one on integers.
/// Null if the result has over 126 bits, or a shift count is negative.
const Value* fold_integer_literals(Values& values, graph::Op op, const std::vector<const Value*>& operands);

}  // namespace toco::specialize
