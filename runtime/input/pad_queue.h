#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <string>

#include "runtime/input/keys.h"

namespace toco {

/// One player's controller, as one tick sees it.
struct Pad {
  /// As `SDL_GameControllerAxis` numbers them: each stick's x and y, from -1 to 1, and the triggers, from 0.
  using Axes = std::array<float, 6>;

  bool connected = false;
  std::string name;
  std::set<Key> held;
  Axes axes{};

  friend bool operator==(const Pad&, const Pad&) = default;
};

/// Something that happened to a player's controller.
struct PadEvent {
  enum class Kind : std::uint8_t { Plugged, Unplugged, Button, Axis };

  Kind kind = Kind::Plugged;
  std::size_t player = 0;
  int number = 0;    ///< An `SDL_GameControllerButton` or `SDL_GameControllerAxis`.
  float value = 0;   ///< The axis's position, or 1 for a button that is down.
  std::string name;  ///< Of one that was plugged in.
};

/// Deals one controller's events out to ticks, as `InputQueue` does the keyboard's.
///
/// Each end of an axis is a key as well. While its changes wait their turn, the axis is where it was at the
/// last that was dealt, so a flick inside one tick is seen in the axis too.
class PadQueue {
 public:
  /// With more changes than this waiting, the oldest are merged.
  static constexpr std::size_t max_waiting = 64;
  /// An end goes down at the first and comes up under the second, so that a shaky thumb is one press.
  static constexpr float press_at = 0.5F;
  static constexpr float release_under = 0.4F;

  void apply(const PadEvent& event);
  void release_all();

  /// Takes one tick's events. The result is valid until the next call.
  const Pad& next_tick();

 private:
  struct Change {
    Key key{};
    bool down = false;
    int axis = -1;       ///< Whose end the key is, if any.
    float position = 0;  ///< Where that was; for a press, at its furthest.
  };

  void change(const Change& change);
  void move_axis(int axis, float position);

  std::deque<Change> waiting_;
  Pad latest_;  ///< As it will be once every waiting change is taken.
  Pad seen_;
};

}  // namespace toco
