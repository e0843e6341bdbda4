#include "runtime/network/pacer.h"

#include <algorithm>

namespace toco::network {
namespace {

constexpr double period = 30;
/// What is sent at once must fit the receiver's socket, to which Linux gives room for some 180 datagrams.
constexpr double largest_burst = 128 * piece_bytes;
constexpr double fastest_rate = 50e6;
/// A caller that polls once a frame can still use its whole rate.
constexpr double frame = 0.017;

/// The queue that is allowed. A long line has more jitter, which cannot be told from a short queue.
double target_for(double lowest_trip) { return 0.02 + lowest_trip / 10; }

}  // namespace

void Pacer::advance(double now, double round_trip) {
  const double passed = now - now_;
  now_ = now;
  if (now - period_start_ > period) {
    period_start_ = now;
    lowest_ = {unknown, lowest_[0]};
    // Lets the queue empty, or it would pass for part of the line.
    if (in_flight_ > window_ / 2) shrink(0.5);
  }
  lowest_[0] = std::min(lowest_[0], round_trip);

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
  if (resent) return;
  trips_[trip_count_++ % trips_.size()] = now - sent_at;
  lowest_[0] = std::min(lowest_[0], now - sent_at);
  // What was sent before the window shrank does not show what that did.
  if (sent_at <= shrunk_at_) return;

  const double lowest = lowest_trip(), trip = recent_trip();
  const double queue = trip - lowest, target = target_for(lowest);
  if (queue > target / 2 && trip_count_ >= 4) {
    doubling_ = false;
    queued_at_ = now;
  } else if (now - queued_at_ > std::max(6 * trip, 0.5)) {
    doubling_ = true;
  }

  if (queue > target) {
    if (trip_count_ >= 4) shrink(std::max(0.5, (lowest + target / 2) / trip));
  } else if (window_in_use) {
    // If the line is full already, one round trip of this growth uses half of the room that the queue has
    // left.
    const double gain = doubling_ ? 1 : std::min(0.25, (target - queue) / (2 * trip));
    window_ = std::min(window_ + gain * size, std::max(largest_burst, fastest_rate * lowest));
  }
}

void Pacer::count_loss(double sent_at, bool resent) {
  if (sent_at <= shrunk_at_) return;
  counted_ += 1;
  if (resent) lost_ += 1;
  if (counted_ < std::max(64.0, window_ / piece)) return;

  const double loss = lost_ / counted_;
  counted_ = lost_ = 0;
  if (usual_loss_ == unknown) usual_loss_ = std::min(loss, 0.2);
  if (loss > 1.5 * usual_loss_ + 0.08) shrink(std::clamp(0.9 - loss + usual_loss_, 0.5, 0.8));
  usual_loss_ = std::min(usual_loss_ + (loss - usual_loss_) / (loss < usual_loss_ ? 4 : 16), 0.3);
}

double Pacer::lowest_trip() const { return std::min(lowest_[0], lowest_[1]); }

/// The least of the last few, which leaves out jitter, and the wait until either side next polls.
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
