#include "runtime/sound/streams.h"

#include <algorithm>

namespace toco::sound {

void Streams::begin_tick(std::int64_t frames, std::int64_t kept) {
  frames_ = frames;
  block_.assign(static_cast<std::size_t>(std::min(frames, kept)), {});
  seen_.clear();
}

void Streams::add(std::int32_t id, std::span<const float> left, std::span<const float> right, Frame gain) {
  const std::pair key(id, seen_[id]++);
  if (right.empty()) right = left;
  const std::size_t size = std::max(left.size(), right.size());
  if (size == 0 && frames_ > 0) return;
  const auto [entry, is_new] = streams_.try_emplace(key);
  Stream& stream = entry->second;
  stream.named = true;
  stream.gain.move_to(gain, is_new ? fade_frames : glide_frames(frames_));
  if (block_.empty()) return;

  // Sample 0 is the last of the block before, so that one block leads into the next.
  const auto sample = [&](std::size_t number) {
    const std::size_t i = number - 1;
    if (number == 0) return stream.last_given;
    return Frame{i < left.size() ? tamed(left[i]) : 0, i < right.size() ? tamed(right[i]) : 0};
  };
  const double step = static_cast<double>(size) / static_cast<double>(frames_);
  for (std::size_t i = 0; i < block_.size(); ++i) {
    const double position = static_cast<double>(i + 1) * step;
    const std::size_t whole = std::min(static_cast<std::size_t>(position), size);
    const auto part = static_cast<float>(position - static_cast<double>(whole));
    const Frame from = sample(whole);
    stream.last_heard = (part > 0 ? from + (sample(whole + 1) - from) * part : from) * stream.gain.next();
    block_[i] = block_[i] + stream.last_heard;
  }
  stream.last_given = sample(size);
}

void Streams::correct(std::int32_t id, std::span<const float> left, std::span<const float> right) {
  const auto found = streams_.find({id, seen_[id]++});
  if (right.empty()) right = left;
  if (found == streams_.end() || right.empty()) return;
  const std::size_t size = std::max(left.size(), right.size());
  const Frame last{left.size() == size ? tamed(left.back()) : 0,
                   right.size() == size ? tamed(right.back()) : 0};
  Stream& stream = found->second;
  if (last == stream.last_given) return;
  const Frame heard = last * Ramp(stream.gain).next();
  tails_.emplace_back(stream.last_heard - heard).move_to({}, fade_frames);
  stream.last_given = last;
  stream.last_heard = heard;
}

void Streams::break_off() {
  for (auto each = streams_.begin(); each != streams_.end();) {
    if (std::exchange(each->second.named, false)) {
      ++each;
      continue;
    }
    tails_.emplace_back(each->second.last_heard).move_to({}, fade_frames);
    each = streams_.erase(each);
  }
}

std::span<const Frame> Streams::end_tick() {
  break_off();
  for (Ramp& tail : tails_) {
    for (std::size_t i = 0; i < block_.size() && !tail.is_silent(); ++i) block_[i] = block_[i] + tail.next();
  }
  std::erase_if(tails_, [](const Ramp& tail) { return tail.is_silent(); });
  return block_;
}

}  // namespace toco::sound
