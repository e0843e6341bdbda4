// A network game in a window.
#pragma once

#include <functional>

#include "runtime/player.h"
#include "runtime/rollback/peer.h"

namespace toco::rollback {

struct WindowPlayOptions {
  PlayOptions play;  ///< Its title, screenshot, frame rate and `interrupted` count.
  /// The game would have the time keys if it were played alone, so pressing one is answered.
  bool answers_time_keys = false;
  /// Whether the program's files have changed since the last call. May be empty.
  std::function<bool()> edited;
  /// Hears the predicted ticks.
  PortDevice* speakers = nullptr;
};

/// Shows the predicted machine, and feeds the peer from the window's devices. It returns when the game comes
/// to its own end here, or the window is closed. Any other ending stays on show until then, unless there is
/// to be a screenshot.
/// @throws Error with advice if there is no display or Vulkan driver; what a tick does.
void play_in_window(Peer& peer, Predictor& predictor, const WindowPlayOptions& options);

}  // namespace toco::rollback
