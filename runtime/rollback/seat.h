#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include "runtime/rollback/messages.h"
#include "runtime/rollback/turns.h"

namespace toco::rollback {

/// What a player may send on average. All of it goes on to every other machine.
constexpr std::int64_t player_bytes_a_tick = 512;

/// The host's part for one seat: it checks the turns that a guest sends, and finds each its tick.
class Seat {
 public:
  /// An empty seat. `form` must outlive it.
  Seat(const TurnForm& form, const Rules& rules);

  /// A guest's turns are coming, from `tick` on. Unless it is `awaited` from the start, the seat stays empty
  /// until one of them is in time.
  void open(std::int32_t tick, bool awaited);
  void vacate();

  /// Takes the guest's next turn. `confirmed` is the host's first tick that is not.
  /// @throws store::Damaged, with a clause, if no honest guest would have sent it.
  void receive(std::string_view bytes, std::int32_t confirmed);

  /// The turn of `tick`, which is the first that has none; or null to wait. An empty seat has one on any
  /// tick before `reached`. With `overdue`, a player who has sent none goes on as before.
  SharedTurn decide(std::int32_t tick, std::int32_t reached, bool overdue);

  /// Whether for some seconds no turn has come, or none that was recent enough to count.
  [[nodiscard]] bool is_silent() const;
  /// The first tick on which it has gone on without this guest's turn.
  [[nodiscard]] std::optional<std::int32_t> first_missed() const { return first_missed_; }

 private:
  struct Sent {
    std::int32_t tick;
    SharedTurn turn;
  };

  const TurnForm* form_;
  Rules rules_;
  std::deque<Sent> sent_;
  SharedTurn last_sent_;
  SharedTurn held_;
  std::int64_t next_ = 0;    ///< The tick that the guest's next turn is meant for.
  std::int64_t credit_ = 0;  ///< The bytes that it may still send.
  std::int64_t missed_ = 0;
  std::optional<std::int32_t> first_missed_;
};

}  // namespace toco::rollback
