#pragma once

#include <memory>
#include <vector>

#include "compiler/inspect/costs.h"
#include "compiler/ir/ir.h"

namespace toco::native {

/// The user's node that some IR came from, and then the user's calls around that, from the inside out.
std::vector<NodeRef> user_nodes(const Project& project, const ir::Module& module, ir::OriginId origin);

/// Compiles an optimised module with probes. Needs `ir::on_deep_stack`.
std::shared_ptr<MeasuredProgram> jit_with_probes(const Project& project, ir::Module module,
                                                 const CompileOptions& options);

}  // namespace toco::native
