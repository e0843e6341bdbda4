#include "runtime/sound/heard_voices.h"

#include <algorithm>
#include <utility>

#include "runtime/sound/leeway.h"

namespace toco::sound {

Cue HeldVoice::in_place() const {
  Cue moved = cue;
  moved.start += elapsed;
  return moved;
}

void HeardVoices::Span::add(std::int32_t tick) {
  if (is_empty() || tick != last + 1) first = tick;
  last = tick;
}

void HeardVoices::roll_back(std::int32_t tick) {
  for (auto& [key, known] : known_) {
    if (known.wanted.is_empty() || known.wanted.last < tick) continue;
    known.wanted.last = tick - 1;
    known.corrected = true;
  }
}

HeardVoices::Known& HeardVoices::note(const HeldVoice& voice, std::int32_t tick) {
  Known& known = known_[voice.cue.key];
  known.cue = voice.cue;
  ++voice.cue.clip->users;
  known.use.reset(voice.cue.clip);
  known.wanted.add(tick);
  return known;
}

void HeardVoices::want(const std::vector<HeldVoice>& voices, std::int32_t tick) {
  for (const HeldVoice& voice : voices) note(voice, tick).corrected = true;
}

void HeardVoices::play(const std::vector<HeldVoice>& voices, std::int32_t tick, float dt,
                       std::vector<Cue>& cues) {
  const std::int32_t reach = ticks_in(leeway, dt);
  const auto was_missed = [&](const Known& known) {
    return known.corrected && !known.wanted.is_empty() &&
           (known.heard.is_empty() || known.heard.last + reach < known.wanted.first);
  };
  for (const HeldVoice& voice : voices) {
    Known& known = note(voice, tick);
    cues.push_back(was_missed(known) ? voice.cue : voice.in_place());
    known.heard.add(tick);
    known.owed = 0;
    known.corrected = false;
  }
  for (auto& [key, known] : known_) {
    if (was_missed(known)) {
      known.owed = known.wanted.last - known.wanted.first + 1;
    } else if (known.corrected && known.wanted.last < known.heard.first && known.heard.last == tick - 1) {
      known.owed = std::max(known.heard.first + reach - tick, 0);
    }
    known.corrected = false;
    if (known.owed == 0) continue;
    --known.owed;
    known.heard.add(tick);
    cues.push_back(known.cue);
  }
  const std::int32_t oldest = tick - ticks_in(longest_rollback, dt);
  std::erase_if(known_, [&](const auto& each) {
    return std::max(each.second.heard.last, each.second.wanted.last) < oldest;
  });
}

}  // namespace toco::sound
