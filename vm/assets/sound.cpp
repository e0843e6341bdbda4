#include "vm/assets/sound.h"

#include "vm/assets/form.h"
#include "vm/error.h"

namespace toco::assets {
namespace {

struct SoundHead {
  std::uint32_t channels;
  std::uint32_t rate;
};

}  // namespace

SoundForm::SoundForm(std::string_view form) {
  const Sections sections(form, Kind::Sound);
  const auto& head = sections.one<SoundHead>(0);
  channels_ = head.channels;
  rate_ = head.rate;
  samples_ = sections.array<std::int16_t>(1);
}

void SoundForm::check() const {
  require(channels_ > 0 && samples_.size() % channels_ == 0, "its samples are not whole frames");
  check_sound_size(channels_, rate_, frames());
}

void check_sound_size(std::uint64_t channels, std::uint64_t rate, std::uint64_t frames) {
  if (channels == 0 || channels > max_sound_channels)
    throw Error("the sound has " + std::to_string(channels) + " channels, and must have 1 to " +
                std::to_string(max_sound_channels));
  if (rate == 0 || rate > max_sound_rate)
    throw Error("the sound's rate is " + std::to_string(rate) + " Hz, and must be 1 to " +
                std::to_string(max_sound_rate));
  if (frames > max_sound_samples / channels)
    throw Error("the sound is too long: the limit is " + std::to_string(max_sound_samples) +
                " samples over all channels");
}

std::string write_sound(std::uint32_t channels, std::uint32_t rate, std::span<const std::int16_t> samples) {
  check_sound_size(channels, rate, channels == 0 ? 0 : samples.size() / channels);
  const SoundHead head{channels, rate};
  return write_form(Kind::Sound, {bytes_of_one(head), bytes_of(samples)});
}

}  // namespace toco::assets
