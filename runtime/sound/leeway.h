// How far sound follows the corrections of a network game.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace toco::sound {

/// A sound that a correction moves by no more seconds than this is still the same sound.
constexpr float leeway = 0.1F;
/// Going back more seconds than this is a jump, and no correction.
constexpr float longest_rollback = 4;

/// At least one.
inline std::int32_t ticks_in(float seconds, float dt) {
  return static_cast<std::int32_t>(std::clamp(std::round(seconds / dt), 1.0F, 1e6F));
}

}  // namespace toco::sound
