#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/sound/cue.h"

namespace toco::sound {

/// The one-shots that were played lately, for a game that rolls back. It pairs those that the ticks want now,
/// one to one, with those that were heard when the same ticks first ran.
///
/// A pair has one clip, about the same pitch and start, and ticks within the `leeway`. As many pairs are made
/// as can be, so a volley that has moved as a whole is still that volley.
class HeardShots {
 public:
  /// That tick and the later ones are to run again, so what they played is in doubt.
  void roll_back(std::int32_t tick);
  /// Adds a tick's shots. Their clips must last until `settle`.
  void want(std::vector<Shot> shots);
  /// When the ticks have come up to the present, `now`. Gives a `Play` for each wanted shot that has not been
  /// heard, an `Amend` for each whose gain has changed, and a `Recall` for each that no tick can want any
  /// more.
  std::vector<Shot> settle(std::int32_t now, float dt);
  void clear();

 private:
  enum class Standing : std::uint8_t { Wanted, InDoubt, Recalled };
  struct Heard {
    Cue cue;  ///< With no clip, and with the tick that last wanted it.
    std::uint64_t clip_key = 0;
    std::int32_t played_on = 0;
    Standing standing = Standing::Wanted;
  };

  [[nodiscard]] std::vector<std::vector<std::size_t>> list_candidates(std::int32_t reach) const;
  static void reclaim(Heard& heard, Shot shot, float seconds_since, std::vector<Shot>& cues);

  std::vector<Heard> heard_;
  std::vector<Shot> wanted_;  ///< Since the last `settle`.
  std::uint64_t last_key_ = 0;
};

}  // namespace toco::sound
