#pragma once

#include <memory>

#include "compiler/compile.h"
#include "compiler/ir/ir.h"

namespace toco::native {

/// Makes machine code of an optimised module, or finds it in the cache. Under `Backend::Auto` the program
/// starts on quickly made code, and changes to optimised code between two ticks once a background thread has
/// made it. Destroying the program waits for that thread. Needs `ir::on_deep_stack`.
std::shared_ptr<Program> jit(ir::Module module, const CompileOptions& options);

}  // namespace toco::native
