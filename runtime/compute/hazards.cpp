#include "runtime/compute/hazards.h"

#include <algorithm>

namespace toco::compute {
namespace {

/// Past so many ranges, a barrier costs less than comparing with them all.
constexpr std::size_t most_open = 256;

bool conflict(const Access& a, const Access& b) {
  return (a.writes || b.writes) && a.range.buffer == b.range.buffer &&
         a.range.offset < b.range.offset + b.range.range && b.range.offset < a.range.offset + a.range.range;
}

}  // namespace

Hazards::Hazards() { open_.reserve(most_open); }

bool Hazards::needs_barrier(std::span<const Access> command) {
  const auto must_wait = [&](const Access& access) {
    return std::ranges::any_of(open_, [&](const Access& earlier) { return conflict(earlier, access); });
  };
  const bool needed = open_.size() + command.size() > most_open || std::ranges::any_of(command, must_wait);
  if (needed) open_.clear();
  open_.insert(open_.end(), command.begin(), command.end());
  return needed;
}

}  // namespace toco::compute
