#pragma once

#include <cstdint>
#include <span>

#include "runtime/sound/cue.h"

namespace toco::sound {

/// A clip that is playing. It fades wherever it would otherwise start or stop with a step.
class Voice {
 public:
  Voice() = default;
  /// From a `Play` or a `Hold`.
  explicit Voice(const Cue& cue);

  /// The cue that started it.
  [[nodiscard]] const Cue& origin() const { return origin_; }
  /// Takes the gain and the pitch of a later `Hold` or `Amend`.
  void follow(const Cue& cue);
  void stop();
  [[nodiscard]] bool is_stopping() const { return stopping_; }
  /// A held voice outlasts its clip, so that it is not started again.
  [[nodiscard]] bool is_over() const;

  /// Adds its next frames to `out`.
  void add_to(std::span<Frame> out);

 private:
  template <class Sample>
  void add_samples(const Sample* samples, std::span<Frame> out);
  [[nodiscard]] bool is_past_end() const;
  void set_pitch(float pitch);

  Cue origin_;
  Ramp gain_;
  double position_ = 0;  ///< In the clip's frames.
  double step_ = 1;
  std::int64_t wait_ = 0;
  bool fades_at_end_ = false;
  bool stopping_ = false;
};

}  // namespace toco::sound
