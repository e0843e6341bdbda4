#pragma once

#include <optional>

#include "compiler/graph/project.h"
#include "compiler/ir/ir.h"

namespace toco::specialize {

/// Expands calls, gives every wire its type and makes presence explicit. Adds every independent error and
/// warning to `diagnostics`, and gives no module if that then has an error. Needs `ir::on_deep_stack`.
std::optional<ir::Module> specialize(const Project& project, Diagnostics& diagnostics);

}  // namespace toco::specialize
