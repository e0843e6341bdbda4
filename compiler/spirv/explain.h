// The placement and the shaders of an optimised module, for people. Both need `ir::on_deep_stack`.
#pragma once

#include "compiler/compile.h"
#include "compiler/ir/ir.h"

namespace toco::spirv {

std::vector<KernelPlacement> list_placement(const Project& project, const ir::Module& module,
                                            Backend backend);

/// `stage` is `Placement`, or one of those from `Glsl` on.
std::string explain(const Project& project, const ir::Module& module, Stage stage, Backend backend);

}  // namespace toco::spirv
