// The check that follows absent events across a whole specialized program.
#pragma once

#include "compiler/specialize/specializer.h"

namespace toco::specialize {

/// Warns of each `fold`, `collect` or `loop` that still runs, to no effect, while an event in it is absent.
void check_captured_events(const ir::Function& function, const Findings& findings, const ir::Module& module,
                           Reporter& reporter);

}  // namespace toco::specialize
