#pragma once

#include <memory>

#include "compiler/compile.h"
#include "compiler/ir/ir.h"

namespace toco::native {

/// Compiles an optimised module with probes. Needs `ir::on_deep_stack`.
std::shared_ptr<ProfiledProgram> jit_with_probes(const Project& project, ir::Module module,
                                                 const CompileOptions& options);

}  // namespace toco::native
