#pragma once

#include <memory>

#include "compiler/ir/ir.h"

namespace toco {

/// The reference back end. It computes a node when a sink first needs it, straight from the graph, and so
/// shares no scheduling or memory planning with the back ends that it is compared to.
std::shared_ptr<Program> interpret(ir::Module module);

}  // namespace toco
