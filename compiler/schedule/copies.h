#pragma once

#include <string>

#include "compiler/graph/project.h"
#include "compiler/ir/ir.h"

namespace toco::schedule {

/// Lists each update of an array that has to copy it, with its size and the reason. Needs
/// `ir::on_deep_stack`.
std::string describe_copies(const Project& project, const ir::Module& module);

}  // namespace toco::schedule
