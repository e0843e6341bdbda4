// The compiler's side of `graph.parse`, `graph.run` and their kin.
#pragma once

#include "vm/values/compiling.h"

namespace toco::quoting {

/// No larger graph or text is taken.
constexpr std::size_t max_code_bytes = std::size_t{4} << 20;

/// The `values::Compiler` of a process that holds Toco's compiler.
values::Reply answer(const values::View& request, Frame& frame);

}  // namespace toco::quoting
