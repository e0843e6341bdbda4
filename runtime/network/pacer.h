#pragma once

#include <array>
#include <cstddef>
#include <limits>

#include "runtime/network/wire.h"

namespace toco::network {

/// Decides how fast reliable data goes to one peer. In the manner of LEDBAT, it takes the rise of the round
/// trip over its lowest for the length of the queue at the line's narrowest point, and keeps that short,
/// whoever's data fills it. Loss counts only when it is well over what is usual for the line, as radio loses
/// much at any speed. Times are seconds on one clock, and sizes are bytes on the line.
class Pacer {
 public:
  /// Moves on to `now`. `round_trip` is the smoothed one, which is known also while nothing is sent.
  void advance(double now, double round_trip);

  [[nodiscard]] bool may_send() const { return in_flight_ < window_ && credit_ > 0; }
  void sent(double size);
  /// A piece was acknowledged. If it was sent again, its time says nothing.
  void arrived(double size, double sent_at, double now, bool resent);
  /// To be called for each acknowledged piece in the order of sending, in which loss is evenly spread.
  void count_loss(double sent_at, bool resent);

 private:
  static constexpr double piece = piece_bytes;
  static constexpr double unknown = std::numeric_limits<double>::infinity();

  [[nodiscard]] double lowest_trip() const;
  [[nodiscard]] double recent_trip() const;
  void shrink(double factor);

  double now_ = 0;
  double window_ = 8 * piece;
  double in_flight_ = 0;
  double credit_ = 2 * piece;
  bool doubling_ = true;
  double shrunk_at_ = -1;
  double queued_at_ = 0;  ///< When there last was a sign of a queue.

  /// Of this period and the one before, so that a change of route is learnt.
  std::array<double, 2> lowest_{unknown, unknown};
  double period_start_ = 0;
  std::array<double, 16> trips_{};
  std::size_t trip_count_ = 0;

  double counted_ = 0, lost_ = 0;
  double usual_loss_ = unknown;
};

}  // namespace toco::network
