#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/sound/limiter.h"
#include "runtime/sound/pacer.h"
#include "runtime/sound/voices.h"

namespace toco::sound {

/// Turns ticks into sound. The game's thread `post`s and one other thread may `render`; neither ever waits
/// for the other, allocates or locks.
///
/// Ticks are laid end to end on a *tape*. It holds their streams' samples, and their cues stand where they
/// begin. Playing the tape keeps the spacing of ticks, however unevenly they ran. Voices are not on it, so
/// they go on through a late tick.
class Mixer {
 public:
  enum class Clock : std::uint8_t {
    Ticks,  ///< `render` is asked for just the frames that were posted.
    Card,   ///< `render` is called on a sound card's time.
  };
  static constexpr std::size_t longest_block = std::size_t{1} << 17;

  explicit Mixer(Clock clock);

  /// Adds cues and then a block of samples to the tape, and counts the cues' uses of their clips. If there is
  /// no room, as when nothing renders, it does nothing and gives false.
  bool post(std::span<const Cue> cues, std::span<const Frame> block);

  /// Overwrites `out` with the next frames, which are `Limiter::delay` late.
  void render(std::span<Frame> out) noexcept;

  /// The frames that have been posted and not played.
  [[nodiscard]] std::int64_t backlog() const { return written_ - played_; }

 private:
  struct Posted {
    Cue cue;
    std::int64_t time = 0;
  };

  std::size_t apply_cues(std::size_t most);
  void follow_tape(std::int64_t written, std::size_t frames);
  void add_tape(std::span<Frame> out, std::int64_t written);
  void splice();

  // Two rings. Each count has one writer.
  std::vector<Posted> cues_;
  std::vector<Frame> tape_;
  std::atomic<std::size_t> cues_posted_ = 0;
  std::atomic<std::size_t> cues_applied_ = 0;
  std::atomic<std::int64_t> written_ = 0;
  std::atomic<std::int64_t> played_ = 0;

  // The rest is the rendering thread's.
  Clock clock_;
  Voices voices_;
  Pacer pacer_;
  Limiter limiter_;
  double playhead_ = 0;
  std::int64_t tick_frames_ = 0;
  bool rolling_;
  bool paused_ = true;
  std::int64_t dry_for_ = 0;    ///< Frames since the tape ran out.
  std::int64_t ready_for_ = 0;  ///< Frames since more came.
  Frame last_;                  ///< What the tape last gave.
  Frame spliced_;               ///< What it gave before its last break,
  int splice_left_ = 0;         ///< and for how long that still fades.
};

}  // namespace toco::sound
