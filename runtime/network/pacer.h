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

  [[nodiscard]] bool may_send() const { return in_flight_ < window_ && may_resend(); }
  [[nodiscard]] bool may_resend() const { return credit_ > 0; }
  void sent(double size);
  void resent(double size) { credit_ -= size; }
  /// A piece was acknowledged. If it was sent more than once, its time says nothing.
  void arrived(double size, double sent_at, double now, bool resent);
  /// The peer says how long the way there took lately, give or take a constant.
  void reported(double transit);
  /// A piece was not acknowledged in time.
  void lost(double sent_at) { count(sent_at, true); }

 private:
  static constexpr double piece = piece_bytes;
  static constexpr double unknown = std::numeric_limits<double>::infinity();

  /// The lowest times of a period.
  struct Lows {
    double single = unknown, smoothed = unknown, transit = unknown;
  };

  void count(double sent_at, bool lost);
  [[nodiscard]] double base_trip() const;
  [[nodiscard]] double recent_trip() const;
  [[nodiscard]] double queue_length() const;
  void shrink(double factor);

  double now_ = 0;
  double window_ = 0;  ///< 0 until a round trip is known.
  double in_flight_ = 0;
  double credit_ = 2 * piece;
  bool doubling_ = true;
  double shrunk_at_ = -1;
  double queued_at_ = 0;  ///< When there last was a sign of a queue.

  /// Of this period and the one before, so that a change of route is learnt.
  std::array<Lows, 2> lows_;
  double period_start_ = 0;
  std::array<double, 16> trips_{};
  std::size_t trip_count_ = 0;
  std::array<double, 3> transits_{unknown, unknown, unknown};

  double counted_ = 0, lost_ = 0;
  double usual_loss_ = unknown;
  double loss_at_shrink_ = unknown;  ///< Of the last count, if that made the window shrink.
  double careful_until_ = 0;
};

}  // namespace toco::network
