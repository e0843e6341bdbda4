#pragma once

#include <cstdint>
#include <deque>
#include <unordered_map>

namespace toco::sound {

/// How far each held voice has come on the ticks' time. It remembers, so that after a rewind a voice goes on
/// from where it was on that tick, with no state in the program.
class Positions {
 public:
  struct Place {
    std::uint64_t key = 0;  ///< Differs between the voices of one name.
    double seconds = 0;     ///< Into its clip, at the start of the tick.
  };

  /// For each held voice of a tick; and then `end_tick`.
  Place name(std::uint64_t name, float pitch, std::int32_t tick, float dt);
  /// The voices that were not named start afresh when they next are.
  void end_tick(std::int32_t tick);
  /// Before a tick that does not follow the last.
  void jump_to(std::int32_t tick);
  /// No jump will go to before that tick. Forgetting the rest keeps frequent jumps quick.
  void forget_before(std::int32_t tick, float dt);

 private:
  /// From `tick` on, until the voice's next mark, it moves at `pitch`. A pitch of 0 is its end.
  struct Mark {
    std::uint64_t key = 0;
    double seconds = 0;
    float pitch = 0;
    std::int32_t tick = 0;

    [[nodiscard]] double seconds_at(std::int32_t later, float dt) const;
  };
  struct Held {
    Mark mark;
    std::uint32_t namings = 0;  ///< On this tick.
  };

  void remember(const Mark& mark);

  std::unordered_map<std::uint64_t, Held> held_;
  std::deque<Mark> marks_;  ///< In the order of their ticks.
};

}  // namespace toco::sound
