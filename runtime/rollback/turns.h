// What each machine adds to a tick, and the table of all that is decided.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/rollback/values.h"

namespace toco::rollback {

/// An input that goes over the network.
struct Channel {
  std::size_t port = 0;        ///< Its index among the program's inputs.
  std::string_view name;       ///< That input's.
  const Type* type = nullptr;  ///< Of what one machine gives: for an array by player, that of an item.
  bool event = false;
  bool smooth = false;  ///< A later value makes up for a lost one, as with the place of the mouse.
};

/// One seat's inputs on one tick, or those that the host alone gives.
struct Turn {
  bool present = false;  ///< Someone sits there.
  /// By channel, as `pack` gives them. Empty for an event that is absent, or an input that was never given.
  std::vector<std::string> values;
  friend bool operator==(const Turn&, const Turn&) = default;
};
using SharedTurn = std::shared_ptr<const Turn>;

/// The form of the turns of a player, or of the host.
class TurnForm {
 public:
  TurnForm() = default;
  TurnForm(std::vector<Channel> channels, Origin origin);

  [[nodiscard]] std::span<const Channel> channels() const { return channels_; }
  [[nodiscard]] Origin origin() const { return origin_; }
  /// That of an empty seat.
  [[nodiscard]] const SharedTurn& nobody() const { return nobody_; }

  /// The turn that follows if nothing happens: the same, without its events.
  [[nodiscard]] SharedTurn held(const SharedTurn& turn) const;
  /// Whether `turn` has something that would be lost if it were left out after `before`, such as a press.
  [[nodiscard]] bool matters(const Turn& turn, const Turn& before) const;

  /// How `turn` differs from `held(before)`. No bytes if it does not.
  [[nodiscard]] std::string write(const SharedTurn& turn, const SharedTurn& before) const;
  /// The reverse, for any bytes.
  /// @throws store::Damaged, with a clause that names the fault.
  [[nodiscard]] SharedTurn read(std::string_view bytes, const SharedTurn& before) const;

 private:
  std::vector<Channel> channels_;
  Origin origin_ = Origin::Player;
  SharedTurn nobody_;
};

/// One seat's turns, tick after tick. None is ever changed.
class Row {
 public:
  /// `before` stands for the turns before `first`.
  Row(std::int32_t first, SharedTurn before) : first_(first), last_(std::move(before)) {}

  /// The first tick that has no turn yet.
  [[nodiscard]] std::int32_t end() const { return first_ + static_cast<std::int32_t>(turns_.size()); }
  /// That of the tick before `end`.
  [[nodiscard]] const SharedTurn& last() const { return last_; }
  [[nodiscard]] const SharedTurn& at(std::int32_t tick) const { return turns_.at(tick - first_); }
  [[nodiscard]] bool has(std::int32_t tick) const { return tick >= first_ && tick < end(); }

  void add(SharedTurn turn) { last_ = turns_.emplace_back(std::move(turn)); }
  void forget_before(std::int32_t tick) {
    for (; first_ < tick && !turns_.empty(); ++first_) turns_.pop_front();
  }

 private:
  std::int32_t first_;
  std::deque<SharedTurn> turns_;
  SharedTurn last_;
};

/// A new value of an input that stays on this machine.
struct LocalValue {
  std::size_t port = 0;
  std::string bytes;
  friend bool operator==(const LocalValue&, const LocalValue&) = default;
};

/// All that one tick is given on one machine.
struct TickInputs {
  std::vector<SharedTurn> turns;  ///< Each seat's, and last the host's.
  std::vector<LocalValue> local;
};

/// Whether they give a tick the same values.
bool same_inputs(const TickInputs& a, const TickInputs& b);

}  // namespace toco::rollback
