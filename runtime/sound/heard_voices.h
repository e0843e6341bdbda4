#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "runtime/sound/cue.h"

namespace toco::sound {

/// A `Hold` as a tick gives it.
struct HeldVoice {
  Cue cue;             ///< With the `start` of its command.
  double elapsed = 0;  ///< The seconds of its clip that the earlier ticks have played.

  /// The cue with which it starts where it stands on that tick.
  [[nodiscard]] Cue in_place() const;
};

/// The held voices and loops that were played lately, for a game that rolls back. One that both the
/// prediction and its correction have needs nothing, since the mixer never hears of the ticks that run again.
/// This is for the others:
///  - One that only the correction has starts late, from its beginning, even if it is over by now.
///  - One that has just begun, and that the correction takes back, is kept for the `leeway` in case it has
///  only
///    moved.
///  - One that the prediction ended wrongly goes on from where it would be.
class HeardVoices {
 public:
  /// That tick and the later ones are to run again.
  void roll_back(std::int32_t tick);
  /// Notes the voices of a tick that has run again.
  void want(const std::vector<HeldVoice>& voices, std::int32_t tick);
  /// Adds the cues of a new tick, which has these voices.
  void play(const std::vector<HeldVoice>& voices, std::int32_t tick, float dt, std::vector<Cue>& cues);
  void clear() { known_.clear(); }

 private:
  struct Release {
    void operator()(const Clip* clip) const { --clip->users; }
  };
  /// The ticks from `first` to `last`. There are none if `last` is less.
  struct Span {
    std::int32_t first = 0;
    std::int32_t last = -1;

    [[nodiscard]] bool is_empty() const { return last < first; }
    void add(std::int32_t tick);
  };
  struct Known {
    Cue cue;
    std::unique_ptr<const Clip, Release> use;
    Span wanted;             ///< Its latest run of ticks, as they stand now.
    Span heard;              ///< Its latest run in the mixer.
    std::int32_t owed = 0;   ///< For how many more ticks it plays, though they do not have it.
    bool corrected = false;  ///< Ticks that it was in, or is in now, have run again since the last new one.
  };

  Known& note(const HeldVoice& voice, std::int32_t tick);

  std::map<std::uint64_t, Known> known_;
};

}  // namespace toco::sound
