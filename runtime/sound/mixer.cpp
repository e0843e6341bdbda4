#include "runtime/sound/mixer.h"

#include <algorithm>
#include <cmath>

namespace toco::sound {
namespace {

constexpr std::size_t most_cues = std::size_t{1} << 14;
constexpr std::size_t tape_frames = 2 * Mixer::longest_block;
/// The tape's state is looked at this often.
constexpr std::size_t longest_piece = 128;
/// Voices wait for a game that has been stuck for this long, as they do in a pause.
constexpr std::int64_t patience = rate / 2;

static_assert(std::atomic<std::int64_t>::is_always_lock_free && std::atomic<int>::is_always_lock_free);

}  // namespace

Mixer::Mixer(Clock clock)
    : cues_(most_cues), tape_(tape_frames), clock_(clock), rolling_(clock == Clock::Ticks) {}

bool Mixer::post(std::span<const Cue> cues, std::span<const Frame> block) {
  std::size_t posted = cues_posted_;
  std::int64_t written = written_;
  // Interpolation reads one frame behind the playhead.
  if (posted - cues_applied_ + cues.size() > most_cues ||
      static_cast<std::size_t>(backlog()) + block.size() >= tape_frames)
    return false;
  for (const Cue& cue : cues) {
    if (cue.clip != nullptr) ++cue.clip->users;
    cues_[posted++ % most_cues] = {cue, written};
  }
  for (const Frame frame : block) tape_[static_cast<std::size_t>(written++) % tape_frames] = frame;
  cues_posted_ = posted;
  written_ = written;
  return true;
}

void Mixer::render(std::span<Frame> out) noexcept {
  for (std::span<Frame> rest = out; !rest.empty();) {
    const std::int64_t written = written_;
    const std::span<Frame> piece = rest.first(apply_cues(std::min(rest.size(), longest_piece)));
    follow_tape(written, piece.size());
    voices_.render(piece);
    add_tape(piece, written);
    rest = rest.subspan(piece.size());
  }
  limiter_.apply(out);
  if (clock_ == Clock::Card && rolling_) {
    const double backlog = static_cast<double>(written_) - playhead_;
    if (const double skipped = pacer_.observe(backlog, std::ssize(out), tick_frames_); skipped > 0) {
      playhead_ += skipped;
      splice();
    }
  }
  played_ = static_cast<std::int64_t>(playhead_);
}

/// Applies those that are due, and gives the frames until the next, but at most `most`.
std::size_t Mixer::apply_cues(std::size_t most) {
  for (const std::size_t posted = cues_posted_; cues_applied_ != posted; ++cues_applied_) {
    const auto& [cue, time] = cues_[cues_applied_ % most_cues];
    if (const double ahead = static_cast<double>(time) - playhead_; ahead > 0)
      return std::min(most, static_cast<std::size_t>(std::ceil(ahead / pacer_.speed())));
    if (cue.kind == Cue::Kind::Tick) {
      tick_frames_ = cue.frames;
      dry_for_ = 0;
      // A tick that comes once the tape has run out was late, unless the game had been paused.
      if (!rolling_ && ready_for_ == 0) pacer_.ran_dry(!paused_);
    }
    if (cue.kind == Cue::Kind::Tick || cue.kind == Cue::Kind::Pause) paused_ = cue.kind == Cue::Kind::Pause;
    voices_.apply(cue);
  }
  return most;
}

/// A tape that has run out starts again only after a margin, or it would run out before each tick.
void Mixer::follow_tape(std::int64_t written, std::size_t frames) {
  if (rolling_) return;
  if (playhead_ >= static_cast<double>(written)) {
    dry_for_ += static_cast<std::int64_t>(frames);
    if (dry_for_ > patience + tick_frames_) voices_.pause();
    return;
  }
  ready_for_ += static_cast<std::int64_t>(frames);
  if (static_cast<double>(ready_for_) < pacer_.margin()) return;
  rolling_ = true;
  ready_for_ = 0;
  splice();
}

void Mixer::add_tape(std::span<Frame> out, std::int64_t written) {
  const auto at = [&](std::int64_t index) {
    return tape_[static_cast<std::size_t>(std::clamp<std::int64_t>(index, 0, written - 1)) % tape_frames];
  };
  const auto end = static_cast<double>(written);
  for (Frame& sum : out) {
    if (rolling_ && playhead_ >= end) {
      rolling_ = false;
      splice();
    }
    Frame frame;
    if (rolling_) {
      const auto i = static_cast<std::int64_t>(playhead_);
      frame = interpolate(at(i - 1), at(i), at(i + 1), at(i + 2),
                          static_cast<float>(playhead_ - static_cast<double>(i)));
      playhead_ = std::min(playhead_ + pacer_.speed(), end);
    }
    if (splice_left_ > 0)
      frame = frame + (spliced_ - frame) * (static_cast<float>(--splice_left_) / fade_frames);
    last_ = frame;
    sum = sum + frame;
  }
}

/// Hides a break in the tape's sound, by fading from the last frame before it.
void Mixer::splice() {
  spliced_ = last_;
  splice_left_ = fade_frames;
}

}  // namespace toco::sound
