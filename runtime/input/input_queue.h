#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <variant>
#include <vector>

#include "runtime/geometry.h"
#include "runtime/input/keys.h"
#include "runtime/input/pad_queue.h"
#include "runtime/input/text_edit.h"

namespace toco {

/// The keyboard, the mouse and the controllers, as one tick sees them.
struct Controls {
  std::set<Key> held;
  std::optional<Vec2> pointer;  ///< In the window's pixels; nothing until the mouse has been over it.
  Vec2 wheel;                   ///< Notches turned since the last tick: right, and away from the user.
  Vec2 motion;                  ///< How far the mouse has moved since the last tick, in the desktop's points.
  std::vector<TextEdit> edits;  ///< What has been typed since the last tick.
  std::vector<Pad> pads;        ///< By player.
};

/// Deals a window's events out to ticks, in order, so that every press and every release is seen.
///
/// A key changes at most once in a tick, and the pointer stays where a button changed. Events that would
/// break those rules wait for the next tick.
class InputQueue {
 public:
  /// With more events than this waiting, the oldest are merged, so that input never lags far behind.
  static constexpr std::size_t max_waiting = 64;

  void set_key(Key key, bool down);
  void move_pointer(Vec2 pixel);
  void turn_wheel(Vec2 notches);
  void add_motion(Vec2 points);
  void type(TextEdit edit);
  void apply(const PadEvent& event);
  /// For when the window loses the keyboard, and will not hear of the releases.
  void release_all();

  /// Takes one tick's events. The result is valid until the next call.
  const Controls& next_tick();

 private:
  struct KeyChange {
    Key key;
    bool down;
  };
  using Event = std::variant<KeyChange, Vec2, TextEdit>;

  void take_wheel();

  std::deque<Event> waiting_;
  std::set<Key> down_;  ///< What will be held once every waiting event is taken.
  Vec2 wheel_;
  Vec2 motion_;
  std::vector<PadQueue> pads_;
  Controls controls_;
};

}  // namespace toco
