#pragma once

#include <functional>
#include <memory>

#include "player/run_options.h"
#include "runtime/transport.h"

namespace toco::player {

/// What only a command with a compiler can add to a run. Any may be empty.
struct LiveHooks {
  /// Gives one more device, which is attached after the others.
  std::function<std::shared_ptr<PortDevice>(Session&)> device;
  /// Called before a window opens.
  std::function<void(Session&, TransportOptions&)> before_window;
  /// Called when the ticks have run.
  std::function<void()> after_ticks;
};

/// Runs a program on new inputs, in a window or headless. Gives the exit status.
/// @throws Error
int run_live(const RunOptions& options, const Build& build, const LiveHooks& hooks = {});

}  // namespace toco::player
