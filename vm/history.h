// The past of a run: a log of its inputs and program changes, and keyframes to replay them from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vm/machine.h"

namespace toco {

constexpr std::size_t default_history_budget = std::size_t{512} << 20;

enum class BranchId : std::uint32_t {};

/// A state that was overwritten just before a tick.
struct StateEdit {
  std::int32_t tick = 0;
  std::string state;
  friend bool operator==(const StateEdit&, const StateEdit&) = default;
};

/// One line of time. Its ticks are positions, as `Machine::tick` gives them: T is just before tick T runs.
struct BranchInfo {
  BranchId id{};
  std::int32_t first = 0;  ///< The earliest that is still kept.
  std::int32_t fork = 0;   ///< Where it left the branch that it came from, or began.
  std::int32_t end = 0;    ///< The latest.
  std::vector<std::int32_t> program_changes;
  std::vector<StateEdit> state_edits;
  friend bool operator==(const BranchInfo&, const BranchInfo&) = default;
};

/// Runs a machine, and can take it back to any tick. While it exists, only it may step the machine or change
/// its program. Inputs are given to the machine as ever.
///
/// Over its budget it thins out keyframes, most where they are far from the present. If that is not enough,
/// it forgets the branches that were left longest ago, and then the oldest ticks. One keyframe always stays.
///
/// If the machine's GPU fails, the history replays the ticks since the last keyframe on the CPU and goes on,
/// so that its caller notices nothing.
class History {
 public:
  enum class Purpose : std::uint8_t {
    Rewinding,
    /// Only to outlive the GPU. Keyframes are seconds apart, and a tick that fails otherwise is not undone.
    Recovery,
  };

  /// It starts where the machine stands. `machine` must outlive it, and have no other history.
  explicit History(Machine& machine, std::size_t budget = default_history_budget,
                   Purpose purpose = Purpose::Rewinding);
  ~History();
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  /// Runs a new tick, with the inputs that the machine was given. Before the end of a branch that starts a
  /// new one, and the old future is kept.
  /// @throws what `Machine::step` does, with the machine put back to where it was before that tick's inputs.
  void step();

  /// `Machine::change_program`, as an event of the coming tick. A `seek` before that has run, or its
  /// failure, takes the change back.
  StateChanges change_program(const std::shared_ptr<Program>& program);

  /// `Machine::set_state`, as an event of the coming tick, which is taken back as a change of program is.
  /// The machine must be whole.
  void set_state(const StateSlot& state, std::span<const Word> leaves);

  /// Drops a branch, unless it is the current one.
  void forget(BranchId branch);

  /// Starts a branch with no past, where the machine stands. Call it after restoring a snapshot.
  void restart();

  /// Puts the machine before `tick` of the current branch, clamped to what that holds, with the program of
  /// that time. The wanted outputs are those of the tick before, except at the branch's first tick, where
  /// they are absent. Inputs that were waiting are dropped.
  /// @throws Cancelled, with the machine at some other tick or not whole. Any later call mends that.
  void seek(std::int32_t tick);
  /// The same in another branch, which becomes the current one.
  /// @throws Error if there is no such branch.
  void seek(BranchId branch, std::int32_t tick);

  /// Runs the branch's next tick again, and gives false if there is none. `before` is called when the machine
  /// has that tick's program and `given_inputs`, so a span can be recorded just as live play is.
  bool replay_tick(const std::function<void()>& before = {});

  /// Takes a keyframe now, which makes the following ticks quick to reach. `step` does so as it sees fit.
  void keep_keyframe();

  [[nodiscard]] BranchInfo branch() const;
  /// Oldest first.
  [[nodiscard]] std::vector<BranchInfo> branches() const;
  /// The current branch's `first` and `end`.
  [[nodiscard]] std::int32_t first() const;
  [[nodiscard]] std::int32_t end() const;

  /// The memory that it holds.
  [[nodiscard]] std::size_t bytes() const;

 private:
  class Timeline;
  std::unique_ptr<Timeline> timeline_;
};

}  // namespace toco
