#include "runtime/sound/limiter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace toco::sound {

// Each of the gains that are averaged for a frame was found while that frame waited, so none is too much for
// it.
void Limiter::apply(std::span<Frame> frames) {
  constexpr double recovery = 1 / (0.1 * rate);
  for (Frame& frame : frames) {
    const float peak = std::max(std::abs(frame.left), std::abs(frame.right));
    const std::size_t newest = next_;
    next_ = (next_ + 1) % window;
    waiting_[newest] = frame;
    frame = waiting_[next_];
    if (peak > ceiling || gain_ < 1) busy_for_ = window + 1;
    if (busy_for_ == 0) continue;
    --busy_for_;
    needed_[newest] = peak > ceiling ? ceiling / peak : 1;
    // It aims a little above 1, so that it gets there.
    gain_ = std::min<double>(gain_ + (1.01 - gain_) * recovery, std::ranges::min(needed_));
    gains_[newest] = static_cast<float>(gain_);
    frame = frame * static_cast<float>(std::accumulate(gains_.begin(), gains_.end(), 0.0) / window);
  }
}

}  // namespace toco::sound
