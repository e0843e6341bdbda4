#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "runtime/sound/frame.h"

namespace toco::sound {

/// Adds up the blocks of samples that a program gives on each tick. A stream fades in when it appears, and
/// out when it is no longer given.
class Streams {
 public:
  /// Starts a tick of so many frames, of which `block` gets at most `kept`.
  void begin_tick(std::int64_t frames, std::int64_t kept);
  /// The samples are stretched to fill the tick. With none at the right, it is mono.
  void add(std::int32_t id, std::span<const float> left, std::span<const float> right, Frame gain);
  /// The sum.
  std::span<const Frame> end_tick();

  /// Between ticks: the last tick has run again, and gave these blocks in the end. Call `begin_correction`,
  /// and then `correct` for each. The next blocks follow on from these, and the step from what was heard
  /// fades.
  void begin_correction() { seen_.clear(); }
  void correct(std::int32_t id, std::span<const float> left, std::span<const float> right);

  /// Ends those that have not been given since the last tick ended. Between ticks that is all of them, as it
  /// should be when the next blocks will not follow on from the last.
  void break_off();

 private:
  struct Stream {
    Ramp gain;
    Frame last_given;
    Frame last_heard;
    bool named = false;
  };

  std::map<std::pair<std::int32_t, int>, Stream> streams_;  ///< By id, and then by order.
  std::vector<Ramp> tails_;
  std::vector<Frame> block_;
  std::int64_t frames_ = 0;
  std::map<std::int32_t, int> seen_;
};

}  // namespace toco::sound
