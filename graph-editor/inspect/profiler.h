#pragma once

#include <memory>
#include <optional>

#include "graph-editor/inspect/bench.h"
#include "vm/store/recording_inputs.h"

namespace toco::editor::inspect {

/// Takes some recent ticks from the game, and has another thread run them again with probes. So the running
/// program stays as fast as it was, and a tick of the past can be measured too.
class Profiler {
 public:
  Profiler(Bench& bench, const std::filesystem::path& file);
  ~Profiler();
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  /// The next tick does not follow the last.
  void lose_track();
  void before_tick(live::LiveGame& game);
  void after_frame(live::LiveGame& game);

 private:
  class Meter;

  void measure_past(live::LiveGame& game);
  void hand_over(Take take, Clock::duration cost);

  Bench* bench_;
  std::shared_ptr<Meter> meter_;
  std::optional<Take> take_;  ///< Of new ticks, while it grows.
  InputRecorder recorder_;
  std::shared_ptr<Program> recorded_;
  Clock::duration snapshot_cost_{};
  std::optional<Standpoint> measured_at_;
  Standpoint seen_at_;
  Clock::time_point settled_;  ///< When the game will have stood there for long enough.
  Clock::time_point next_;
};

}  // namespace toco::editor::inspect
