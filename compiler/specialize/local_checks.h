// What differs between machines must not reach the states that they share.
#pragma once

#include "compiler/specialize/specializer.h"

namespace toco::specialize {

/// Reports each shared state that a local state or a local input reaches, with the way there.
void check_local_states(const Project& project, const ir::Function& function, const Findings& findings,
                        const ir::Module& module, Reporter& reporter);

/// Fills in `InputSlot::way_to_shared`, for the inputs that are local only in a network game.
void find_ways_to_shared(const Project& project, const ir::Function& function, const Findings& findings,
                         ir::Module& module);

}  // namespace toco::specialize
