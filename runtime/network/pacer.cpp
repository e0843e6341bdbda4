#include "runtime/network/pacer.h"

#include <algorithm>
#include <utility>

namespace toco::network {
namespace {

constexpr double period = 30;
/// What is sent at once must fit the receiver's socket, to which Linux gives room for some 180 datagrams.
constexpr double largest_burst = 128 * piece_bytes;
constexpr double first_rate = 60e3, fastest_rate = 50e6;
/// A caller that polls once a frame can still use its whole rate.
constexpr double frame = 0.017;

/// The queue that is allowed. A long line has more jitter, which cannot be told from a short queue.
double target_for(double base_trip) { return 0.015 + base_trip / 10; }

}  // namespace

void Pacer::advance(double now, double round_trip) {
  const double passed = now - now_;
  now_ = now;
  if (now - period_start_ > period) {
    period_start_ = now;
    lows_ = {Lows{}, lows_[0]};
    // Lets the queue empty, or it would pass for part of the line.
    if (in_flight_ > window_ / 2) shrink(0.5);
  }
  lows_[0].smoothed = std::min(lows_[0].smoothed, round_trip);
  if (window_ == 0) window_ = std::clamp(first_rate * round_trip, 2 * piece, 12 * piece);

  const double rate = (doubling_ ? 1.6 : 1.2) * window_ / std::max(round_trip, 0.001);
  credit_ = std::min(credit_ + rate * passed, std::clamp(rate * frame, piece, largest_burst));
}

void Pacer::sent(double size) {
  in_flight_ += size;
  credit_ -= size;
}

void Pacer::arrived(double size, double sent_at, double now, bool resent) {
  const bool window_in_use = in_flight_ >= window_ / 2;
  in_flight_ -= size;
  count(sent_at, false);
  if (resent) return;
  trips_[trip_count_++ % trips_.size()] = now - sent_at;
  lows_[0].single = std::min(lows_[0].single, now - sent_at);
  // What was sent before the window shrank does not show what that did.
  if (sent_at <= shrunk_at_) return;

  const double base = base_trip(), trip = recent_trip();
  const double queue = queue_length(), target = target_for(base);
  if (queue > target / 2 && trip_count_ >= 4) {
    doubling_ = false;
    queued_at_ = now;
  } else if (now - queued_at_ > std::max(6 * trip, 0.5) && now > careful_until_) {
    doubling_ = true;
  }

  if (queue > target) {
    if (trip_count_ >= 4) shrink(std::max(0.5, 1 - (queue - target / 2) / trip));
  } else if (window_in_use) {
    // If the line is full already, one round trip of this growth uses half of the room that the queue has
    // left.
    const double gain =
        doubling_ ? 1 : std::min(now < careful_until_ ? 0.04 : 0.25, (target - queue) / (2 * trip));
    window_ = std::min(window_ + gain * size, std::max(largest_burst, fastest_rate * base));
  }
}

void Pacer::count(double sent_at, bool lost) {
  if (sent_at <= shrunk_at_) return;
  counted_ += 1;
  if (lost) lost_ += 1;
  if (counted_ < std::max(64.0, window_ / piece)) return;

  const double loss = lost_ / counted_;
  counted_ = lost_ = 0;
  // Losses are known later than arrivals, so the first count has too few.
  if (usual_loss_ == unknown) usual_loss_ = std::min(1.5 * loss, 0.2);
  // Loss that a smaller window did not lessen belongs to the line.
  const bool stays = loss > 0.75 * std::exchange(loss_at_shrink_, unknown);
  if (loss > 1.5 * usual_loss_ + 0.08) {
    shrink(std::clamp(0.8 - loss + usual_loss_, 0.5, 0.7));
    loss_at_shrink_ = loss;
    careful_until_ = now_ + 2;
  }
  const double weight = stays || loss < usual_loss_ ? 0.25 : 0.02;
  usual_loss_ = std::min(usual_loss_ + (loss - usual_loss_) * weight, 0.3);
}

void Pacer::reported(double transit) {
  transits_ = {transit, transits_[0], transits_[1]};
  lows_[0].transit = std::min(lows_[0].transit, transit);
}

/// Two measures, each of which can be too high. The round trip includes the wait until either side next
/// polls, and the way there is upset when a clock is set.
double Pacer::queue_length() const {
  const double by_trips = recent_trip() - base_trip();
  const double least_transit = std::min(lows_[0].transit, lows_[1].transit);
  if (least_transit == unknown) return by_trips;
  return std::min(by_trips, std::ranges::min(transits_) - least_transit);
}

/// The round trip of the empty line. The smoothed one allows for jitter, but a stall can have raised it.
double Pacer::base_trip() const {
  return std::min({lows_[0].smoothed, lows_[1].smoothed, 1.25 * std::min(lows_[0].single, lows_[1].single)});
}

/// The least of the last few, which leaves out jitter.
double Pacer::recent_trip() const {
  const auto in_window = static_cast<std::size_t>(window_ / piece);
  const std::size_t count = std::min(trip_count_, std::clamp<std::size_t>(in_window, 4, trips_.size()));
  double least = unknown;
  for (std::size_t back = 1; back <= count; ++back)
    least = std::min(least, trips_[(trip_count_ - back) % trips_.size()]);
  return least;
}

void Pacer::shrink(double factor) {
  window_ = std::max(piece, window_ * factor);
  doubling_ = false;
  shrunk_at_ = queued_at_ = now_;
  counted_ = lost_ = 0;
}

}  // namespace toco::network
