#pragma once

#include <optional>

#include "compiler/graph/project.h"
#include "compiler/ir/ir.h"
#include "compiler/specialize/test_plan.h"
#include "compiler/specialize/trace.h"

namespace toco::specialize {

/// Expands calls, gives every wire its type and makes presence explicit. Adds every independent error and
/// warning to `diagnostics`, and gives no module if that then has an error. Needs `ir::on_deep_stack`.
/// Given `test`, the module is that test block, and the plan is filled in.
std::optional<ir::Module> specialize(const Project& project, Diagnostics& diagnostics,
                                     TestPlan* test = nullptr, Trace* trace = nullptr);

}  // namespace toco::specialize
