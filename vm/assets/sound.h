// The compiled form of a sound: signed 16-bit samples, at the source's rate and with its channels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace toco::assets {

inline constexpr std::uint32_t max_sound_channels = 8;
inline constexpr std::uint32_t max_sound_rate = 768'000;
/// Over all channels: 46 minutes of stereo at 48 kHz.
inline constexpr std::uint64_t max_sound_samples = std::uint64_t{1} << 28;

/// A view of a checked form. Making one does not allocate.
class SoundForm {
 public:
  /// @throws Error if the form is of another kind.
  explicit SoundForm(std::string_view form);

  /// At least 1. Of two or more, the first is the left and the second the right.
  [[nodiscard]] std::uint32_t channels() const { return channels_; }
  /// Frames a second; at least 1.
  [[nodiscard]] std::uint32_t rate() const { return rate_; }
  /// A frame is one sample of each channel. There may be none.
  [[nodiscard]] std::size_t frames() const { return samples_.size() / channels_; }
  /// Interleaved. 32768 is full scale.
  [[nodiscard]] std::span<const std::int16_t> samples() const { return samples_; }

  /// This kind's part of `check_form`.
  void check() const;

 private:
  std::uint32_t channels_;
  std::uint32_t rate_;
  std::span<const std::int16_t> samples_;
};

/// @throws Error, giving the limit, if a sound of this shape passes one.
void check_sound_size(std::uint64_t channels, std::uint64_t rate, std::uint64_t frames);

/// The form of interleaved samples.
/// @throws Error if a limit is passed.
std::string write_sound(std::uint32_t channels, std::uint32_t rate, std::span<const std::int16_t> samples);

}  // namespace toco::assets
