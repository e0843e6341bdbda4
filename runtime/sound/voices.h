#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "runtime/sound/voice.h"

namespace toco::sound {

/// So many one-shots play at once, and as many held voices.
constexpr std::size_t most_voices = 64;

/// The voices that are playing, and what cues do to them. It neither allocates nor locks.
class Voices {
 public:
  /// Takes over the cue's use of its clip.
  void apply(const Cue& cue);
  /// Fades all out. They stand still from then until the next `Tick`.
  void pause() { level_.move_to({}, 2 * fade_frames); }
  /// Overwrites `out`.
  void render(std::span<Frame> out);

 private:
  struct Slot {
    Voice voice;
    bool named = false;
  };

  [[nodiscard]] std::span<Slot> playing() { return std::span(slots_).first(count_); }
  void start(const Cue& cue);
  void play(const Cue& cue);
  void hold(const Cue& cue);
  void sweep();

  std::array<Slot, 4 * most_voices> slots_;  ///< Oldest first. Half are for voices that are fading out.
  std::size_t count_ = 0;
  Ramp level_{{1, 1}};
};

}  // namespace toco::sound
