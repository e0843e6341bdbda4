#include "runtime/rollback/seat.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "vm/store/value.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;

/// A turn that is later than this is refused.
constexpr Time latest = 1s;
constexpr Time longest_silence = 5s;
/// Twice what a `Desk` allows itself, since a guest's first turn on a new line repeats all that it holds.
constexpr std::int64_t most_credit = 2 * largest_player_turn;

}  // namespace

Seat::Seat(const TurnForm& form, const Rules& rules) : form_(&form), rules_(rules) { vacate(); }

void Seat::open(std::int32_t tick, bool awaited) {
  vacate();
  next_ = tick;
  if (awaited) held_ = std::make_shared<Turn>(Turn{true, held_->values});
}

void Seat::vacate() {
  sent_.clear();
  last_sent_ = held_ = form_->nobody();
  credit_ = most_credit;
  missed_ = 0;
  first_missed_.reset();
}

void Seat::receive(std::string_view bytes, std::int32_t confirmed) {
  if (next_ >= std::min<std::int64_t>(std::int64_t{confirmed} + rules_.window + most_delay,
                                      std::numeric_limits<std::int32_t>::max()))
    throw store::Damaged("it is too far in the future");
  credit_ = std::min(credit_ + player_bytes_a_tick, most_credit) - std::ssize(bytes);
  if (credit_ < 0) throw store::Damaged("it passes the limit on bytes");
  last_sent_ = form_->read(bytes, last_sent_);
  if (!last_sent_->present) throw store::Damaged("it is that of an empty seat");
  sent_.push_back({static_cast<std::int32_t>(next_++), last_sent_});
}

// The tick of a late turn has been decided, and stays so. If it holds a press, that takes the next free tick,
// and turns in which nothing happens are left out until the seat is in time again.
SharedTurn Seat::decide(std::int32_t tick, std::int32_t reached, bool overdue) {
  while (!sent_.empty()) {
    const Sent first = std::move(sent_.front());
    sent_.pop_front();
    if (tick - first.tick > rules_.ticks_in(latest)) continue;
    missed_ = 0;
    const bool counts = first.tick == tick || form_->matters(*first.turn, *held_);
    held_ = form_->held(first.turn);
    if (counts) return first.turn;
  }
  if (!held_->present) return tick < reached ? held_ : nullptr;
  if (!overdue) return nullptr;
  ++missed_;
  if (!first_missed_) first_missed_ = tick;
  return held_;
}

bool Seat::is_silent() const { return static_cast<double>(missed_) > rules_.ticks_in(longest_silence); }

}  // namespace toco::rollback
