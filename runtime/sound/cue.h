// What the game's thread tells the mixer.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "runtime/sound/frame.h"

namespace toco::sound {

/// Samples that never change. The mixer only counts its uses, so that its thread frees nothing: the game's
/// thread owns a clip, and destroys it once `users` is 0.
struct Clip {
  const float* floats = nullptr;  ///< Interleaved. One of these two is set.
  const std::int16_t* integers = nullptr;
  std::int64_t frames = 0;
  int channels = 1;  ///< The first two are heard.
  double rate = 0;
  std::shared_ptr<const void> owner;
  mutable std::atomic<int> users = 0;
};

struct Cue {
  enum class Kind : std::uint8_t {
    Play,    ///< Starts a voice that plays to its end.
    Hold,    ///< Starts or changes the voice `key`.
    Amend,   ///< Gives the one-shot `key` another gain.
    Recall,  ///< Fades the one-shot `key` out.
    Tick,    ///< Ends a tick's cues. The held voices that they did not name stop.
    Jump,  ///< Time goes on from `tick`. Held voices stop, and so does what that tick or a later one started.
    Leap,  ///< Time goes on from somewhere unrelated. All voices stop.
    Pause,  ///< Voices fade, and wait for the next `Tick`.
  };
  Kind kind = Kind::Tick;
  bool loops = false;
  std::int32_t tick = 0;    ///< The game's tick that gave it.
  std::int64_t frames = 0;  ///< `Play`: how long it waits. `Hold` and `Tick`: the tick's length.
  std::uint64_t key = 0;
  const Clip* clip = nullptr;
  Frame gain;
  float pitch = 1;
  double start = 0;  ///< Where in the clip a new voice begins, in seconds.
};

/// A `Play` that has not been given to a mixer yet.
struct Shot {
  Cue cue;
  std::uint64_t clip_key = 0;
  std::string loading;  ///< While the cue has no clip: the path of the asset that it waits for.
};

}  // namespace toco::sound
