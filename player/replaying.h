#pragma once

#include "player/run_options.h"
#include "runtime/replay.h"

namespace toco::player {

/// Plays the recording of `options.file`, in a window or headless. Gives the exit status.
/// @throws Error
int run_replay(const RunOptions& options, Recording recording, const Replay::Programs& programs);

}  // namespace toco::player
