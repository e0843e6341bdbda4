// A live run with --host or --join.
#pragma once

#include <memory>

#include "player/live.h"
#include "runtime/rollback/peer.h"

namespace toco::player {

/// Starts to listen or to connect.
/// @throws Error if that fails, or the session's program cannot be played over a network.
std::unique_ptr<rollback::Peer> make_peer(const RunOptions& options, Session& session);

/// Plays to the end, in a window or headless, and takes leave of the others.
/// @throws Error if the game ends by a fault.
void play_together(const RunOptions& options, rollback::Peer& peer, const LiveHooks& hooks);

}  // namespace toco::player
