#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "runtime/sound/frame.h"

namespace toco::sound {

/// Keeps a mix under `ceiling` without clipping it: the gain is eased down ahead of each peak, and comes back
/// over about a tenth of a second. A mix that stays under it passes unchanged.
class Limiter {
 public:
  static constexpr float ceiling = 0.98F;
  /// It looks this far ahead, so its output is as many frames late.
  static constexpr std::size_t delay = 63;

  Limiter() {
    needed_.fill(1);
    gains_.fill(1);
  }

  void apply(std::span<Frame> frames);

 private:
  static constexpr std::size_t window = delay + 1;

  std::array<Frame, window> waiting_{};
  std::array<float, window> needed_{};  ///< The most gain that each waiting frame can take.
  std::array<float, window> gains_{};   ///< Before they are averaged.
  std::size_t next_ = 0;
  std::size_t busy_for_ = 0;  ///< Frames until both of those hold only ones.
  double gain_ = 1;
};

}  // namespace toco::sound
