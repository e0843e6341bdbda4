#pragma once

#include <memory>

#include "graph-editor/live/tweak.h"
#include "graph-editor/live/watchdog.h"
#include "runtime/draw/picture.h"

namespace toco::editor::live {

/// Shows what other programs make of the tick that a paused game has just run. They run on a copy of its
/// state, so its history stays as it is.
class Preview {
 public:
  /// The session needs history, and is left where it stood. At the start of a branch, the coming tick is
  /// taken.
  explicit Preview(Session& session);

  /// Null if the program draws nothing, fails or is cancelled.
  [[nodiscard]] std::shared_ptr<const Picture> draw(const Playable& playable, Watchdog& watchdog) const;

 private:
  Take tick_;
};

}  // namespace toco::editor::live
