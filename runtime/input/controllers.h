#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runtime/input/pad_queue.h"

union SDL_Event;

namespace toco {

/// Opens the game controllers that are plugged in, gives each a player, and turns their SDL events into
/// `PadEvent`s. It is for the thread that reads SDL's events.
///
/// A controller that comes back gets the player that it had. A new one gets the first player who has none,
/// and moves on to the next if that player's own comes back.
class Controllers {
 public:
  /// Further controllers are left alone.
  static constexpr std::size_t max_players = 16;

  Controllers();
  ~Controllers();
  Controllers(const Controllers&) = delete;
  Controllers& operator=(const Controllers&) = delete;

  /// It starts out not listening, since the search for devices takes time. To stop unplugs them all, and
  /// keeps their players.
  void listen(bool listening);
  /// Any event may be given.
  void handle(const SDL_Event& event);
  /// What has happened since the last call.
  std::vector<PadEvent> take() { return std::exchange(events_, {}); }

 private:
  struct Device;
  struct Seat {
    std::string model;  ///< Of the controller that it belongs to, with any serial number.
    std::string path;   ///< Where that was last plugged in, which tells two of a model apart.
    std::unique_ptr<Device> device;
  };

  void plug(int index);
  void seat(std::unique_ptr<Device> device);
  std::unique_ptr<Device> unseat(std::size_t player);
  [[nodiscard]] std::size_t player_of(std::int32_t instance) const;

  std::vector<Seat> seats_;
  std::vector<PadEvent> events_;
  bool listening_ = false;
  bool started_ = false;  ///< SDL has its subsystem.
};

}  // namespace toco
