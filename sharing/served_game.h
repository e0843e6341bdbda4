#pragma once

#include <memory>

#include "runtime/session.h"
#include "sharing/server.h"

namespace toco::sharing {

/// A device that serves the session's program and state for as long as it exists. All that it costs the
/// game's thread is a copy of the state for each pull.
struct ServedGame {
  std::shared_ptr<PortDevice> device;
  network::Address address;
};

/// The session's builds must have their sources. With `paces`, the device holds a run that would go at full
/// speed to its tick rate.
/// @throws Error if it cannot listen.
ServedGame serve_game(Session& session, ServerOptions options, bool paces);

}  // namespace toco::sharing
