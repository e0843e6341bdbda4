// Follows arrays through a tick and on to the next, to learn which of them the host touches.
#pragma once

#include <set>

#include "compiler/ir/analysis.h"

namespace toco::spirv {

struct Flow {
  ir::Facts<ir::NodeId, bool> renewed;    ///< The array may be one that the host has just made.
  ir::Facts<ir::NodeId, bool> read_back;  ///< The host may go on to read all of the array.
};

/// For `step`, of which the operations `on_device` run there.
Flow trace_arrays(const ir::Module& module, const ir::Usage& usage, const std::set<ir::NodeId>& on_device);

/// For each node of `step`, whether the next value of a state that is not local can depend on it.
ir::Facts<ir::NodeId, bool> find_shared_work(const ir::Module& module);

}  // namespace toco::spirv
