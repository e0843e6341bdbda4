#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/rollback/ports.h"
#include "vm/input_script.h"

namespace toco::rollback {

/// Gathers this machine's own inputs. Devices and scripts feed it as they would a game that is played alone,
/// so the first player's item of each array is the one that counts.
class Desk {
 public:
  using Warn = std::function<void(const std::string&)>;

  struct Sample {
    SharedTurn own;
    SharedTurn hosts;  ///< What it has for the inputs that only a host gives.
    std::vector<LocalValue> local;
  };

  /// `ports` are those of `game`, and must outlive it. `warn` hears of values that cannot be sent.
  Desk(const Machine& game, const Ports& ports, Warn warn);

  /// It has the game's inputs and nothing else, and never runs.
  Machine& machine() { return machine_; }

  /// The inputs of `tick`: those that `feed` sets, and then the script's. Lines of ticks that were passed
  /// over count too.
  Sample sample(std::int32_t tick, const std::function<void()>& feed, InputScript& script);
  /// Adds to the next sample what another machine of the game was given for an array by player.
  void take(const Machine& from, const InputSlot& input);
  /// Has the next sample repeat the local inputs that are held.
  void repeat_local();

 private:
  void stand_at(std::int32_t tick);
  void collect();
  SharedTurn hand_in_own();
  void warn_of(const Channel& channel, std::string_view fault);
  void set(Turn& turn, const TurnForm& form, std::size_t port, std::string bytes);

  const Ports* ports_;
  Warn warn_;
  Machine machine_;
  Turn own_;
  Turn hosts_;
  SharedTurn last_own_;
  SharedTurn last_hosts_;
  std::int64_t credit_;                       ///< The bytes that its own turns may still take.
  std::map<std::size_t, std::string> local_;  ///< The last value of each local input that is no event.
  std::map<std::size_t, std::string> news_;
  std::set<std::size_t> warned_;
};

}  // namespace toco::rollback
