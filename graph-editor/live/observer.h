#pragma once

namespace toco::editor::live {

class LiveGame;

/// Follows the runs of a `Runner`, on the game's thread. It leaves each as it found it, and throws nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The calls that follow are for another run.
  virtual void begin_run() = 0;
  /// The machine has the inputs of a new tick. `last` says that this tick will make the frame's picture.
  virtual void before_tick(LiveGame& game, bool last) = 0;
  /// True pauses the game with that tick on view.
  virtual bool after_tick(LiveGame& game) = 0;
  /// The frame's picture is out.
  virtual void after_frame(LiveGame& game) = 0;
};

}  // namespace toco::editor::live
