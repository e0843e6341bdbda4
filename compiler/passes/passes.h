// The passes between the specializer and the scheduler. Each keeps every result's bits, and tells whether it
// changed the function.
#pragma once

#include "compiler/ir/ir.h"

namespace toco::passes {

/// Turns each `Scatter` into a `Loop` that sets one item a step.
bool lower_scatters(ir::Module& module, ir::FunctionId function);

/// Computes the items of a `Generate` or `Slice` where they are read, so that the array is never stored.
/// A costly producer is fused only where each item is then still computed once.
bool fuse_producers(ir::Module& module, ir::FunctionId function);

/// Moves a kernel that goes through the result of a `Collect` into that kernel's own pass over its indices.
bool fuse_collects(ir::Module& module, ir::FunctionId function);

/// Joins kernels that go through one array on the same ticks, and do not depend on each other.
bool merge_siblings(ir::Module& module, ir::FunctionId function);

/// Turns a `Loop` whose order does not matter, such as a count, into a `Reduce`, which can run in lanes.
bool find_reductions(ir::Module& module, ir::FunctionId function);

/// Moves costly work that is the same on every tick out of `step`, into functions that run `Once`.
bool cache_constants(ir::Module& module, ir::FunctionId function);

/// Compiles a pure function that is large or often called once, in place of once for each call.
bool share_functions(ir::Module& module, ir::FunctionId function);

/// Runs the passes in order, and verifies the module after each. Needs `ir::on_deep_stack`.
void optimise(ir::Module& module);

}  // namespace toco::passes
