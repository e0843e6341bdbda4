#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/session.h"

namespace toco {

/// Plays a recording in a session, take after take.
class Replay {
 public:
  /// Gives the program to run in place of one that the recording holds.
  using Programs = std::function<Build(const store::Value& source)>;

  /// `warn` hears of the inputs and states that do not fit those programs.
  Replay(Recording recording, Programs programs, InputFeeder::Warn warn);

  /// How many ticks are still to be played.
  [[nodiscard]] std::int64_t ticks_left() const { return ticks_left_; }

  /// The tick after the last of the take that is being played.
  [[nodiscard]] std::int32_t take_end() const { return take_ != nullptr ? take_->end : 0; }

  /// Runs the next tick. The session's machine must be where the last call left it, or before the first
  /// call be new, with the program for the first take.
  /// @throws what `Session::step` does, or `store::Damaged`.
  void step(Session& session);

 private:
  void start_take(Session& session);

  Recording recording_;
  Programs programs_;
  InputFeeder::Warn warn_;
  std::int64_t ticks_left_ = 0;
  std::int32_t next_tick_ = 0;
  std::size_t next_take_ = 0;
  const Take* take_ = nullptr;
  std::size_t next_event_ = 0;
  std::optional<InputFeeder> feeder_;
};

}  // namespace toco
