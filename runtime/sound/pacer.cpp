#include "runtime/sound/pacer.h"

#include <algorithm>
#include <utility>

namespace toco::sound {
namespace {

constexpr double most_margin = 0.040 * rate;
constexpr double margin_growth = 0.006 * rate;
constexpr double margin_decay = 0.0002 * rate;
/// More than this would take too long to play off.
constexpr double worth_skipping = 0.025 * rate;
/// A twelfth of a semitone.
constexpr double most_change = 0.005;

}  // namespace

double Pacer::observe(double backlog, std::int64_t frames, std::int64_t tick_frames) {
  lowest_ = observed_ == 0 ? backlog : std::min(lowest_, backlog);
  observed_ += frames;
  if (observed_ < std::max<std::int64_t>(rate, 2 * tick_frames)) return 0;
  const auto period = static_cast<double>(std::exchange(observed_, 0));
  margin_ = std::max(margin_ - margin_decay, least_margin);
  const double excess = lowest_ - margin_;
  if (excess > worth_skipping) return excess;
  // A proportional and an integral part, which settle in some ten periods.
  drift_ = std::clamp(drift_ + excess / period / 24, -most_change, most_change);
  speed_ = 1 + std::clamp(drift_ + excess / period / 3, -most_change, most_change);
  return 0;
}

void Pacer::ran_dry(bool late) {
  observed_ = 0;
  if (late) margin_ = std::min(margin_ + margin_growth, most_margin);
}

}  // namespace toco::sound
