#include "runtime/sound/voice.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace toco::sound {
namespace {

/// The fade at an end of a clip that is not at rest there. It is brief, to keep an attack sharp.
constexpr int edge_frames = rate / 500;
constexpr float at_rest = 0.01F;

template <class Sample>
Frame frame_at(const Sample* samples, int channels, std::int64_t index) {
  const Sample* at = samples + index * channels;
  const Frame frame{static_cast<float>(at[0]), static_cast<float>(at[channels > 1 ? 1 : 0])};
  return std::is_integral_v<Sample> ? frame * (1.0F / 32768) : frame;
}

bool rests_at(const Clip& clip, std::int64_t index) {
  const Frame frame = clip.floats != nullptr ? frame_at(clip.floats, clip.channels, index)
                                             : frame_at(clip.integers, clip.channels, index);
  return std::max(std::abs(frame.left), std::abs(frame.right)) < at_rest;
}

}  // namespace

Voice::Voice(const Cue& cue)
    : origin_(cue),
      position_(cue.start * cue.clip->rate),
      wait_(cue.kind == Cue::Kind::Play ? cue.frames : 0) {
  const Clip& clip = *cue.clip;
  if (cue.loops) position_ = std::fmod(position_, static_cast<double>(clip.frames));
  fades_at_end_ = !cue.loops && !rests_at(clip, clip.frames - 1);
  gain_.move_to(cue.gain, position_ > 0 ? fade_frames : rests_at(clip, 0) ? 1 : edge_frames);
  set_pitch(cue.pitch);
}

void Voice::set_pitch(float pitch) { step_ = pitch * origin_.clip->rate / rate; }

void Voice::follow(const Cue& cue) {
  gain_.move_to(cue.gain, glide_frames(cue.frames));
  set_pitch(cue.pitch);
}

void Voice::stop() {
  stopping_ = true;
  gain_.move_to({}, fade_frames);
}

bool Voice::is_past_end() const { return position_ >= static_cast<double>(origin_.clip->frames); }

bool Voice::is_over() const {
  if (stopping_) return gain_.is_silent() || wait_ > 0 || is_past_end();
  return origin_.kind == Cue::Kind::Play && is_past_end();
}

void Voice::add_to(std::span<Frame> out) {
  const std::int64_t waited = std::min<std::int64_t>(wait_, std::ssize(out));
  if (stopping_ && wait_ > 0) return;
  wait_ -= waited;
  out = out.subspan(static_cast<std::size_t>(waited));
  const Clip& clip = *origin_.clip;
  if (gain_.is_silent()) {
    position_ += step_ * static_cast<double>(out.size());
    if (origin_.loops) position_ = std::fmod(position_, static_cast<double>(clip.frames));
  } else if (clip.floats != nullptr) {
    add_samples(clip.floats, out);
  } else {
    add_samples(clip.integers, out);
  }
}

template <class Sample>
void Voice::add_samples(const Sample* samples, std::span<Frame> out) {
  const std::int64_t frames = origin_.clip->frames;
  const int channels = origin_.clip->channels;
  const auto end = static_cast<double>(frames);
  const double fade_length = step_ * edge_frames;
  const double fade_from = fades_at_end_ ? end - fade_length : end;
  const auto at = [&](std::int64_t index) { return frame_at(samples, channels, index); };
  const auto near_end = [&](std::int64_t index) {
    return at(origin_.loops ? (index + frames) % frames : std::clamp<std::int64_t>(index, 0, frames - 1));
  };
  Ramp gain = gain_;
  double position = position_;
  for (Frame& sum : out) {
    if (position >= end) break;
    const auto i = static_cast<std::int64_t>(position);
    const auto t = static_cast<float>(position - static_cast<double>(i));
    Frame frame = t == 0 ? at(i)
                  : i > 0 && i + 2 < frames
                      ? interpolate(at(i - 1), at(i), at(i + 1), at(i + 2), t)
                      : interpolate(near_end(i - 1), at(i), near_end(i + 1), near_end(i + 2), t);
    if (position > fade_from) frame = frame * static_cast<float>((end - position) / fade_length);
    sum = sum + frame * gain.next();
    position += step_;
    if (position >= end && origin_.loops) position = std::fmod(position, end);
  }
  gain_ = gain;
  position_ = position;
}

}  // namespace toco::sound
