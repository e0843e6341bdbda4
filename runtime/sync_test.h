// Trying a program for network play, on one machine.
#pragma once

#include <cstdint>

namespace toco {

class Session;

/// From now on, a second machine follows the session's, with the same inputs. After each tick it goes back
/// `depth` ticks, as a network game does, and runs them again. Its shared states must be the session's every
/// time. It computes no outputs, runs on the CPU alone, and changes nothing in the session.
///
/// It takes the session's `listen`. After a jump or a change of program it starts afresh, from the next tick.
/// At the first difference, `Session::step` throws an `Error` that names the tick and the path.
void attach_sync_test(Session& session, std::int32_t depth);

}  // namespace toco
