#pragma once

#include <set>

#include "compiler/ir/analysis.h"

namespace toco::passes {

/// The arrays from outside that a body, or one inside it, reads.
std::set<ir::NodeId> arrays_read(const ir::Function& function, const ir::Usage& usage, ir::BodyId body);

/// Whether one of these arrays may be updated in place before `reader` is done. Putting off their reads until
/// then would force a copy.
bool is_updated_by(const ir::Function& function, const ir::Usage& usage, const std::set<ir::NodeId>& arrays,
                   ir::NodeId reader);

}  // namespace toco::passes
