#pragma once

#include <string>

#include "compiler/schedule/schedule.h"

namespace toco::schedule {

/// The schedule as nested pseudocode.
std::string print(const ir::Module& module, const ir::Function& function, const Schedule& schedule);

}  // namespace toco::schedule
