// The checks that follow wires across a whole specialized program.
#pragma once

#include "compiler/specialize/specializer.h"

namespace toco::specialize {

/// Reports each shared state that a local state reaches.
void check_local_states(const ir::Function& function, const Findings& findings, const ir::Module& module,
                        Reporter& reporter);

/// Warns of each `fold`, `collect` or `loop` that still runs, to no effect, while an event in it is absent.
void check_captured_events(const ir::Function& function, const Findings& findings, const ir::Module& module,
                           Reporter& reporter);

}  // namespace toco::specialize
