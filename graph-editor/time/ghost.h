#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/time/script.h"
#include "runtime/game.h"
#include "suite/pairing.h"

namespace toco::editor::time {

/// Where a run first leaves its ghost.
struct Divergence {
  std::int32_t tick = 0;  ///< The one that worked the value out.
  std::string path;       ///< Of a state or, if none differs, an output: `balls[3].at.x`.
  std::string old_value;
  std::string new_value;
  friend bool operator==(const Divergence&, const Divergence&) = default;
};

/// An earlier run, on a machine and with a history of its own, so that it can be shown beside a new one.
class Ghost {
 public:
  /// It stands at the script's start.
  explicit Ghost(std::shared_ptr<const Script> script);

  /// Runs the script's next tick. All must have run before the first `picture`.
  void step();
  /// Compares it with a machine that has run the same tick. Parts match as in a recorded test, but those that
  /// are gone do not count.
  std::optional<Divergence> compare(const Machine& now);

  /// What it drew on a tick. Null if it has not run that, or draws nothing.
  std::shared_ptr<const Picture> picture(std::int32_t tick);

 private:
  std::shared_ptr<const Script> script_;
  Machine machine_;
  std::optional<History> history_;
  Game game_;
  InputFeeder feeder_;

  std::shared_ptr<Program> paired_;  ///< The program that `old_parts_` are of.
  std::vector<suite::Part> old_parts_;
  std::vector<suite::Part> new_parts_;
  std::optional<suite::Pairing> pairing_;

  std::optional<std::int32_t> pictured_;
  std::shared_ptr<const Picture> picture_;
};

/// `now`, and over it, pale and translucent, the shapes of `ghost` that it lacks.
Picture with_ghost(const Picture& now, const Picture& ghost);

}  // namespace toco::editor::time
