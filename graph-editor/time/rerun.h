#pragma once

#include <memory>
#include <optional>

#include "graph-editor/live/tweak.h"
#include "graph-editor/time/desk.h"

namespace toco::editor::time {

/// Runs a script's inputs and edits through one program as new ticks of a session, with a ghost beside them.
class Rerun {
 public:
  /// The session stands at the start of both scripts. `old` is for the ghost, with its own programs.
  Rerun(Session& session, live::Playable playable, std::shared_ptr<const Script> script,
        std::shared_ptr<const Script> old);

  /// Runs one tick. The session may have been anywhere since the last.
  /// @throws what `Session::step` does.
  void step();
  [[nodiscard]] bool finished() const { return comparison_.span.end == script_->take.end; }

  /// The one that it writes, once it has run a tick.
  [[nodiscard]] BranchId branch() const { return branch_; }
  /// Of the ticks so far.
  [[nodiscard]] const Comparison& comparison() const { return comparison_; }
  std::unique_ptr<Ghost> take_ghost() { return std::move(ghost_); }

 private:
  Session* session_;
  live::Playable playable_;
  std::shared_ptr<const Script> script_;
  InputFeeder feeder_;
  std::unique_ptr<Ghost> ghost_;
  BranchId branch_;
  Comparison comparison_;
};

/// Runs the script's coming tick as a new one, with that program. `feed` gives the inputs.
void run_by_script(Session& session, const Script& script, const Build& build,
                   const std::function<void()>& feed);

/// The start and inputs of a script, for a test of any program.
/// @throws Error, which says what to do, if a state was edited after its start.
Take as_test(Script script);

}  // namespace toco::editor::time
