#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "runtime/rollback/ports.h"
#include "vm/keyframe.h"

namespace toco::rollback {

/// A second machine of the game, which runs ahead of the confirmed ticks on guessed inputs. It keeps a
/// keyframe for each tick that is not confirmed, and goes back when a guess turns out wrong.
class Predictor {
 public:
  /// Runs one tick by calling `step`. `last` says that no other follows at once, so this one will be seen.
  using Stepper = std::function<void(const std::function<void()>& step, bool last)>;

  struct Figures {
    std::int64_t rollbacks = 0;
    std::int32_t deepest = 0;  ///< The most ticks that one has undone.
  };

  Predictor(const std::shared_ptr<Program>& program, const MachineOptions& options);

  Machine& machine() { return machine_; }
  [[nodiscard]] const Figures& figures() const { return figures_; }

  /// Goes to where `confirmed` stands, and forgets all guesses.
  void restart(const Machine& confirmed);
  /// Gives a tick its inputs, anew or in place of a guess. They come with no gap, from the last `confirmed`
  /// of `run` on.
  void revise(std::int32_t tick, TickInputs inputs);
  /// Rolls back if it must, and runs all ticks that have inputs. Those before `confirmed` are final. One that
  /// passes a limit on a guess is left, with all after it, until the next call.
  void run(std::int32_t confirmed, const Stepper& stepper);

 private:
  struct Step {
    TickInputs inputs;
    std::optional<Keyframe> before;
  };

  Ports ports_;
  KeyframeMemory memory_;
  Machine machine_;
  std::deque<Step> steps_;
  std::int32_t first_ = 0;  ///< The tick of the first step.
  std::optional<std::int32_t> wrong_;
  Figures figures_;
};

}  // namespace toco::rollback
