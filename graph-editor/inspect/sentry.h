#pragma once

#include <map>
#include <optional>
#include <set>

#include "graph-editor/inspect/bench.h"

namespace toco::editor::inspect {

/// Looks at every new tick for the breakpoints.
class Sentry {
 public:
  explicit Sentry(Bench& bench) : bench_(&bench) {}

  /// Forgets what it knows of the last tick, since the next does not follow that.
  void lose_track();
  void before_tick(live::LiveGame& game);
  /// True if the game is to pause.
  bool after_tick(live::LiveGame& game);

 private:
  void check(Moment& moment, const Probe& wire, bool& was_on);

  Bench* bench_;
  std::map<Probe, bool> on_;  ///< On the last tick.
  std::set<Probe> failed_;
  std::weak_ptr<Program> failed_in_;
  std::optional<std::map<std::string, std::string>> nans_;  ///< After the last tick.
  std::optional<Halt> halt_;
  std::uint64_t halts_ = 0;
};

}  // namespace toco::editor::inspect
