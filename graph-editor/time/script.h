// All that reached the run over some ticks, in a form that any program can be given.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "runtime/session.h"

namespace toco::editor::time {

struct Script {
  /// A state that the user overwrote.
  struct Edit {
    std::shared_ptr<Program> program;  ///< Keeps `state` alive.
    const StateSlot* state = nullptr;
    store::Value value;
  };

  Take take;  ///< Its events are the inputs alone.
  /// By the tick on which each takes over. The first is that of `take.first`.
  std::map<std::int32_t, Build> builds;
  std::multimap<std::int32_t, Edit> edits;
  float dt = MachineOptions().dt;  ///< Of a take that has no snapshot.
};

/// Makes the script of some ticks of a session's current branch, by running them again.
class ScriptReader {
 public:
  enum class Start : std::uint8_t { Skipped, Snapshot };

  /// The branch must hold the ticks from `first` to before `end`.
  ScriptReader(Session& session, std::int32_t first, std::int32_t end, Start start);

  /// Reads one tick. The session may have been anywhere since the last.
  void read_tick();
  [[nodiscard]] std::int32_t tick() const { return tick_; }
  [[nodiscard]] bool finished() const { return tick_ == script_.take.end; }
  Script& script() { return script_; }

 private:
  void record();

  Session* session_;
  BranchInfo branch_;
  Start start_;
  std::int32_t tick_;
  Script script_;
  InputRecorder recorder_;
};

/// Gives a machine the script's edits of its coming tick. States match as on a reload, and values convert.
/// `set` overwrites one, and consumes the `Ref`s.
void give_edits(const Script& script, Machine& machine,
                const std::function<void(const StateSlot&, std::span<const Word>)>& set);

/// Seeks, unless the session is there.
void return_to(Session& session, BranchId branch, std::int32_t position);

}  // namespace toco::editor::time
