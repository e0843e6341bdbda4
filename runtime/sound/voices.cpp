#include "runtime/sound/voices.h"

#include <algorithm>
#include <utility>

namespace toco::sound {
namespace {

using Kind = Cue::Kind;

void release(const Clip& clip) { clip.users.fetch_sub(1, std::memory_order_release); }

bool is_live(const Voice& voice, Kind kind) { return voice.origin().kind == kind && !voice.is_stopping(); }

}  // namespace

void Voices::apply(const Cue& cue) {
  switch (cue.kind) {
    case Kind::Play: play(cue); break;
    case Kind::Hold: hold(cue); break;
    case Kind::Pause: pause(); break;
    case Kind::Amend:
    case Kind::Recall:
      for (Slot& slot : playing()) {
        if (!is_live(slot.voice, Kind::Play) || slot.voice.origin().key != cue.key) continue;
        cue.kind == Kind::Amend ? slot.voice.follow(cue) : slot.voice.stop();
      }
      break;
    case Kind::Tick:
      for (Slot& slot : playing()) {
        if (!std::exchange(slot.named, false) && is_live(slot.voice, Kind::Hold)) slot.voice.stop();
      }
      sweep();
      level_.move_to({1, 1}, fade_frames);
      break;
    case Kind::Jump:
    case Kind::Leap:
      for (Slot& slot : playing()) {
        const Cue& origin = slot.voice.origin();
        if (cue.kind == Kind::Leap || origin.kind == Kind::Hold || origin.tick >= cue.tick) slot.voice.stop();
      }
      break;
  }
}

void Voices::start(const Cue& cue) {
  if (count_ == slots_.size()) return release(*cue.clip);
  slots_[count_++] = {Voice(cue), true};
}

void Voices::play(const Cue& cue) {
  const auto is_shot = [](const Slot& slot) { return is_live(slot.voice, Kind::Play); };
  if (std::cmp_greater_equal(std::ranges::count_if(playing(), is_shot), most_voices))
    std::ranges::find_if(playing(), is_shot)->voice.stop();
  start(cue);
}

void Voices::hold(const Cue& cue) {
  for (Slot& slot : playing()) {
    // Another clip under the same key is an asset that was loaded again. The old voice goes unnamed, and
    // fades.
    if (!is_live(slot.voice, Kind::Hold) || slot.voice.origin().key != cue.key ||
        slot.voice.origin().clip != cue.clip)
      continue;
    slot.voice.follow(cue);
    slot.named = true;
    return release(*cue.clip);
  }
  start(cue);
}

/// During a pause, a voice that stops needs no fade.
void Voices::sweep() {
  std::size_t kept = 0;
  for (const Slot& slot : playing()) {
    if (slot.voice.is_over() || (slot.voice.is_stopping() && level_.is_silent())) {
      release(*slot.voice.origin().clip);
    } else {
      slots_[kept++] = slot;
    }
  }
  count_ = kept;
}

void Voices::render(std::span<Frame> out) {
  std::ranges::fill(out, Frame{});
  if (level_.is_silent()) return;
  for (Slot& slot : playing()) slot.voice.add_to(out);
  for (Frame& frame : out) frame = frame * level_.next();
  sweep();
}

}  // namespace toco::sound
