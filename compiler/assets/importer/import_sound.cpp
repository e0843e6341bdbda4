#include "compiler/assets/importer/import_sound.h"

#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "compiler/assets/importer/file_bytes.h"
#include "vm/assets/sound.h"

namespace toco::assets {
namespace {

// libsndfile plays what there is of a file that is cut short. A recorder that streams cannot know the size,
// and writes a huge one.
void check_wav(std::string_view bytes) {
  constexpr std::uint32_t unknown_size = 0x7fff0000;
  if (!bytes.starts_with("RIFF")) return;
  for (std::uint64_t at = 12; at + 8 <= bytes.size();) {
    const std::uint64_t size = little<std::uint32_t>(bytes, at + 4);
    if (bytes.substr(at, 4) == "data") {
      if (size < unknown_size) slice(bytes, at + 8, size);
      return;
    }
    at += 8 + size + size % 2;
  }
}

std::uint32_t ogg_checksum(std::string_view page) {
  static const std::array<std::uint32_t, 256> table = [] {
    std::array<std::uint32_t, 256> entries{};
    for (std::uint32_t i = 0; i < entries.size(); ++i) {
      entries[i] = i << 24;
      for (int bit = 0; bit < 8; ++bit) entries[i] = entries[i] << 1 ^ (entries[i] >> 31) * 0x04c11db7;
    }
    return entries;
  }();
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < page.size(); ++i) {
    const std::uint8_t byte = i >= 22 && i < 26 ? 0 : static_cast<std::uint8_t>(page[i]);
    sum = sum << 8 ^ table[sum >> 24 ^ byte];
  }
  return sum;
}

// libsndfile skips damaged pages without a word.
void check_ogg(Job& job, std::string_view bytes) {
  constexpr std::uint64_t header_size = 27;
  constexpr std::uint32_t last_page = 4;
  while (!bytes.empty()) {
    const std::string_view segments = slice(bytes, header_size, big(bytes, header_size - 1, 1));
    std::uint64_t size = header_size + segments.size();
    for (const char segment : segments) size += static_cast<std::uint8_t>(segment);
    const std::string_view page = slice(bytes, 0, size);
    if (ogg_checksum(page) != little<std::uint32_t>(page, 22)) damaged("the checksum of a page is wrong");
    if ((big(page, 5, 1) & last_page) != 0) return;
    bytes.remove_prefix(size);
  }
  job.warn("it has no last page, so it may be cut short");
}

// For each channel in WAV's order, which is it in the file. Ogg puts the centre between left and right.
std::array<std::size_t, max_sound_channels> channel_order(Format format, std::size_t channels) {
  if (format == Format::Ogg) {
    if (channels == 3 || channels == 5) return {0, 2, 1, 3, 4};
    if (channels == 6) return {0, 2, 1, 5, 3, 4};
    if (channels == 7) return {0, 2, 1, 6, 5, 3, 4};
    if (channels == 8) return {0, 2, 1, 7, 5, 6, 3, 4};
  }
  return {0, 1, 2, 3, 4, 5, 6, 7};
}

std::int16_t to_sample(float value) {
  if (std::isnan(value)) return 0;
  return static_cast<std::int16_t>(std::lrint(std::clamp(value * 32768, -32768.0F, 32767.0F)));
}

}  // namespace

std::string import_sound(Job& job, std::string_view bytes, Format format) {
  if (format == Format::Wav) check_wav(bytes);
  if (format == Format::Ogg) check_ogg(job, bytes);
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(job.file().c_str(), SFM_READ, &info),
                                                         sf_close);
  if (file == nullptr)
    throw Error(std::string("it is damaged, or in an unknown encoding: ") + sf_strerror(nullptr));
  const auto channels = static_cast<std::uint32_t>(info.channels);
  const auto rate = static_cast<std::uint32_t>(info.samplerate);
  const std::uint64_t claimed = info.frames == SF_COUNT_MAX ? 0 : static_cast<std::uint64_t>(info.frames);
  check_sound_size(channels, rate, claimed);

  constexpr std::size_t block_frames = 4096;
  const auto order = channel_order(format, channels);
  std::vector<float> block(block_frames * channels);
  std::vector<std::int16_t> samples;
  for (;;) {
    const sf_count_t frames = sf_readf_float(file.get(), block.data(), block_frames);
    if (sf_error(file.get()) != SF_ERR_NO_ERROR) damaged(sf_strerror(file.get()));
    if (frames <= 0) break;
    for (std::size_t frame = 0; frame < static_cast<std::size_t>(frames); ++frame)
      for (std::size_t c = 0; c < channels; ++c)
        samples.push_back(to_sample(block[frame * channels + order[c]]));
    check_sound_size(channels, rate, samples.size() / channels);
  }
  if (format == Format::Flac && samples.size() / channels < claimed) damaged("it is cut short");
  return write_sound(channels, rate, samples);
}

}  // namespace toco::assets
