#include "runtime/sound/wav.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>
#include <utility>
#include <vector>

#include "runtime/sound/conductor.h"
#include "runtime/sound/mixer.h"
#include "vm/descriptor.h"
#include "vm/error.h"

namespace toco::sound {
namespace {

constexpr std::uint32_t frame_bytes = 4;
constexpr std::uint32_t header_bytes = 44;
/// The format counts bytes in 32 bits.
constexpr std::int64_t most_frames = (0xffffffff - header_bytes) / frame_bytes;
constexpr std::size_t buffer_bytes = std::size_t{1} << 16;

void append(std::string& bytes, std::uint32_t number, int size) {
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> 8 * i);
}

std::string header(std::int64_t frames) {
  const auto data_bytes = static_cast<std::uint32_t>(frames * frame_bytes);
  std::string bytes = "RIFF";
  append(bytes, data_bytes + header_bytes - 8, 4);
  bytes += "WAVEfmt ";
  append(bytes, 16, 4);  // The size of what follows: integer samples, channels, rates and sizes.
  append(bytes, 1, 2);
  append(bytes, 2, 2);
  append(bytes, rate, 4);
  append(bytes, rate * frame_bytes, 4);
  append(bytes, frame_bytes, 2);
  append(bytes, 16, 2);
  bytes += "data";
  append(bytes, data_bytes, 4);
  return bytes;
}

class WavWriter final : public PortDevice {
 public:
  WavWriter(std::filesystem::path path, const Conductor::Warn& warn)
      : path_(std::move(path)),
        file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)),
        warn_(warn),
        conductor_(Patience::Wait, warn) {
    // A pipe keeps this header, and its reader goes on to the end.
    if (!file_.is_open() || !write_all(file_, header(most_frames))) fail();
  }

  /// A run that ends in an error still leaves the sound up to there.
  ~WavWriter() override { static_cast<void>(close()); }

  void feed(Machine& machine, bool jumped) override {
    jumped_ = jumped_ || jumped;
    const OutputSlot* port = conductor_.port(machine);
    if (port != nullptr) machine.want(*port, true);
    had_port_ = had_port_ || port != nullptr;
  }

  void take(Machine& machine) override {
    const std::int64_t frames = frames_of_tick(machine.tick() - 1, machine.dt());
    if (frames_ + frames > most_frames)
      throw Error(fmt::format("cannot write '{}': a WAV file holds at most six hours", path_.string()));
    frames_ += frames;
    auto [cues, block] = conductor_.read(machine, std::exchange(jumped_, false), frames);
    do {
      const std::span<const Frame> part = block.first(std::min(block.size(), Mixer::longest_block));
      mixer_.post(std::exchange(cues, {}), part);
      render(part.size());
      if (bytes_.size() >= buffer_bytes && !write_all(file_, std::exchange(bytes_, {}))) fail();
      block = block.subspan(part.size());
    } while (!block.empty());
  }

  void finish() override {
    if (!close()) fail();
    if (!had_port_ && frames_ > 0 && warn_)
      warn_(
          fmt::format("'{}' is silent, since the program has no `out sound` from std.sound", path_.string()));
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(fmt::format("cannot write '{}': {}", path_.string(), std::generic_category().message(errno)));
  }

  /// The limiter's delay is left out at the start, and made up at the end.
  void render(std::size_t frames) {
    mix_.resize(frames);
    mixer_.render(mix_);
    const std::size_t skipped = std::min(to_skip_, frames);
    to_skip_ -= skipped;
    for (const Frame frame : std::span(mix_).subspan(skipped)) {
      append(bytes_, static_cast<std::uint32_t>(std::lrint(frame.left * 32768)), 2);
      append(bytes_, static_cast<std::uint32_t>(std::lrint(frame.right * 32768)), 2);
    }
  }

  bool close() {
    if (!file_.is_open()) return true;
    const Descriptor file = std::move(file_);
    render(Limiter::delay);
    return write_all(file, bytes_) &&
           (::lseek(file.get(), 0, SEEK_SET) != 0 || write_all(file, header(frames_)));
  }

  std::filesystem::path path_;
  Descriptor file_;
  Conductor::Warn warn_;
  Conductor conductor_;
  Mixer mixer_{Mixer::Clock::Ticks};
  std::vector<Frame> mix_;
  std::string bytes_;
  std::int64_t frames_ = 0;
  std::size_t to_skip_ = Limiter::delay;
  bool jumped_ = false;
  bool had_port_ = false;
};

}  // namespace

std::shared_ptr<PortDevice> make_wav_writer(const std::filesystem::path& path,
                                            const std::function<void(const std::string&)>& warn) {
  return std::make_shared<WavWriter>(path, warn);
}

}  // namespace toco::sound
