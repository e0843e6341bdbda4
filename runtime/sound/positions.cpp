#include "runtime/sound/positions.h"

#include <cstddef>
#include <utility>

#include "runtime/sound/clips.h"

namespace toco::sound {
namespace {

/// Three megabytes. A voice whose marks have all been dropped starts afresh after a jump.
constexpr std::size_t most_marks = std::size_t{1} << 17;
/// A steady voice is marked this often too, so that the marks of busy ones do not push out all of its own.
constexpr double seconds_between_marks = 5;

}  // namespace

double Positions::Mark::seconds_at(std::int32_t later, float dt) const {
  return seconds + (static_cast<double>(later) - tick) * dt * pitch;
}

Positions::Place Positions::name(std::uint64_t name, float pitch, std::int32_t tick, float dt) {
  const std::uint32_t earlier = held_[name].namings++;
  const std::uint64_t key = earlier == 0 ? name : combine(name, earlier);
  Held& held = held_[key];
  if (earlier != 0) held.namings = 1;
  const double seconds = held.mark.seconds_at(tick, dt);
  if (pitch != held.mark.pitch ||
      (static_cast<double>(tick) - held.mark.tick) * dt >= seconds_between_marks) {
    held.mark = {key, seconds, pitch, tick};
    remember(held.mark);
  }
  return {key, seconds};
}

void Positions::end_tick(std::int32_t tick) {
  for (auto each = held_.begin(); each != held_.end();) {
    if (std::exchange(each->second.namings, 0) > 0) {
      ++each;
    } else {
      remember({.key = each->first, .tick = tick});
      each = held_.erase(each);
    }
  }
}

void Positions::jump_to(std::int32_t tick) {
  while (!marks_.empty() && marks_.back().tick >= tick) marks_.pop_back();
  held_.clear();
  for (const Mark& mark : marks_) {
    if (mark.pitch > 0) {
      held_[mark.key] = {mark};
    } else {
      held_.erase(mark.key);
    }
  }
}

void Positions::forget_before(std::int32_t tick, float dt) {
  const double oldest = static_cast<double>(tick) - seconds_between_marks / dt - 2;
  while (!marks_.empty() && marks_.front().tick < oldest) marks_.pop_front();
}

void Positions::remember(const Mark& mark) {
  if (marks_.size() == most_marks) marks_.pop_front();
  marks_.push_back(mark);
}

}  // namespace toco::sound
