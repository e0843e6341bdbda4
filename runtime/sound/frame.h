// What all of the mixer counts in.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace toco::sound {

/// Frames a second, as `RATE` in std.sound.
constexpr int rate = 48000;
/// A change of level that is spread over this many frames makes no click.
constexpr int fade_frames = rate / 200;

/// One sample for each ear, or a gain for each.
struct Frame {
  float left = 0;
  float right = 0;

  friend bool operator==(Frame, Frame) = default;
  friend Frame operator+(Frame a, Frame b) { return {a.left + b.left, a.right + b.right}; }
  friend Frame operator-(Frame a, Frame b) { return {a.left - b.left, a.right - b.right}; }
  friend Frame operator*(Frame a, Frame b) { return {a.left * b.left, a.right * b.right}; }
  friend Frame operator*(Frame a, float b) { return {a.left * b, a.right * b}; }
};

/// A program's sample, made safe to mix: finite, bounded, and never subnormal.
inline float tamed(float sample) {
  constexpr float bound = 1000;
  return std::isfinite(sample) && std::abs(sample) > 1e-12F ? std::clamp(sample, -bound, bound) : 0;
}

/// The Catmull-Rom curve from `b`, at `t` = 0, to `c`.
template <class T>
T interpolate(T a, T b, T c, T d, float t) {
  return b + ((c - a) + ((a * 2 - b * 5 + c * 4 - d) + ((b - c) * 3 + d - a) * t) * t) * (0.5F * t);
}

/// The frames of a tick. std.audio counts in the same way, so that its blocks need no stretching.
inline std::int64_t frames_of_tick(std::int32_t tick, float dt) {
  const auto before = [&](double ticks) { return std::floor(ticks * (double{dt} * rate) + 0.5); };
  return static_cast<std::int64_t>(std::clamp(before(tick + 1.0) - before(tick), 0.0, 1e15));
}

/// How long a change of volume takes: a tick, so that a steady fade has no steps, but within bounds.
inline int glide_frames(std::int64_t tick_frames) {
  return static_cast<int>(std::clamp<std::int64_t>(tick_frames, fade_frames, rate / 20));
}

/// A level that moves in straight lines.
class Ramp {
 public:
  explicit Ramp(Frame level = {}) : level_(level), target_(level) {}

  /// Does nothing if that is its target already.
  void move_to(Frame target, int frames) {
    if (target == target_) return;
    target_ = target;
    left_ = std::max(frames, 1);
    step_ = (target - level_) * (1 / static_cast<float>(left_));
  }
  /// The level of the next frame.
  Frame next() {
    if (left_ > 0) level_ = --left_ > 0 ? level_ + step_ : target_;
    return level_;
  }
  [[nodiscard]] bool is_silent() const { return left_ == 0 && level_ == Frame{}; }

 private:
  Frame level_;
  Frame target_;
  Frame step_;
  int left_ = 0;
};

}  // namespace toco::sound
