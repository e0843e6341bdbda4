#include <gmock/gmock.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "tests/devices/rig.h"
#include "tests/devices/spectrum.h"
#include "vm/text_file.h"

namespace toco {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// `TONE` is a tenth of a second of 500 Hz. `RISE` goes from 0 to 1 in a second, so it tells its own
/// position.
const std::string prelude = R"(
  use std.audio
  use std.sound
  let TONE = sound.clip(map(range(800), i => 0.5 * audio.wave(audio.Wave.sine, f32(i) / 16)), rate: 8000)
  let RISE = sound.clip(map(range(100), i => f32(i) / 100), rate: 100)
  let LEVEL = sound.clip(map(range(10), i => 0.5), rate: 100)
)";

class Sound : public testing::Test, public Rig {
 protected:
  Sound() { options.wav = sandbox.folder / "out.wav"; }

  void hear(const std::string& commands, int ticks, float dt = 1.0F / 60) {
    start(prelude + "out sound = " + commands, dt);
    run(ticks);
    end();
  }

  void end() {
    session->finish_devices();
    read_wav();
  }

  void read_wav() {
    wav = read_file(*options.wav);
    left.clear();
    right.clear();
    for (std::size_t at = 44; at + 4 <= wav.size(); at += 4) {
      std::int16_t frame[2];
      std::memcpy(frame, &wav[at], 4);
      left.push_back(static_cast<float>(frame[0]) / 32768);
      right.push_back(static_cast<float>(frame[1]) / 32768);
    }
  }

  [[nodiscard]] float at(double seconds) const { return between(left, seconds, seconds + 1)[0]; }

  int toco(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), TOCO_BINARY);
    Process process(sandbox, arguments);
    const int status = process.wait();
    errors = process.errors();
    return status;
  }

  std::string wav;
  std::string errors;
  Samples left;
  Samples right;
};

TEST_F(Sound, AWavHasItsHeaderAndEachTicksFrames) {
  hear("[sound.play(TONE) when false]", 3);
  using namespace std::string_view_literals;
  EXPECT_EQ(wav.substr(0, 44),
            "RIFF\xa4\x25\0\0WAVEfmt \x10\0\0\0\1\0\2\0\x80\xbb\0\0\0\xee\2\0\4\0\x10\0data\x80\x25\0\0"sv);
  EXPECT_EQ(left, Samples(2400));
}

TEST_F(Sound, AOneShotStartsOnItsTickAndPlaysToItsEnd) {
  hear("[sound.play(TONE) when tick == 6]", 18);
  EXPECT_EQ(peak(between(left, 0, 0.1)), 0);
  EXPECT_GT(left[4801], 0);
  EXPECT_NEAR(strength(between(left, 0.1, 0.2), 500), 0.5, 0.002);
  for (const double other : {400, 1000, 1500, 7500, 8500})
    EXPECT_LT(strength(between(left, 0.1, 0.2), other), 0.001);
  EXPECT_EQ(peak(between(left, 0.2001, 0.3)), 0);
  EXPECT_EQ(left, right);
}

TEST_F(Sound, VolumePitchAndPan) {
  hear("[sound.loop(TONE, volume: 0.5, pitch: 1.5, pan: -1), sound.loop(TONE, volume: 0.2, pan: 0.75)]", 30);
  EXPECT_NEAR(strength(left, 750), 0.25, 0.002);
  EXPECT_NEAR(strength(right, 750), 0, 0.001);
  EXPECT_NEAR(strength(left, 500), 0.05, 0.001);
  EXPECT_NEAR(strength(right, 500), 0.1, 0.001);
}

TEST_F(Sound, APositionGivesASideAndADistance) {
  hear("[sound.loop(TONE) |> sound.at_3d(vec3(-10, 0, 0), sound.listener_3d(vec3(0, 0, 0)))]", 12);
  EXPECT_NEAR(strength(left, 500), 0.25, 0.002);
  EXPECT_NEAR(strength(right, 500), 0.25 * std::sqrt(0.1), 0.002);
}

TEST_F(Sound, StartAndDelay) {
  hear("[sound.play(RISE, start: 0.5, delay: 0.025) when tick == 0]", 12);
  EXPECT_EQ(peak(between(left, 0, 0.025)), 0);
  EXPECT_NEAR(at(0.125), 0.6, 1e-3);
}

TEST_F(Sound, AHeldVoiceLivesWhileItIsNamedAndThenStartsAfresh) {
  hear("[sound.hold(RISE) when tick < 30 or tick >= 36]", 120);
  EXPECT_NEAR(at(0.45), 0.45, 1e-3);
  EXPECT_EQ(peak(between(left, 0.51, 0.6)), 0);
  EXPECT_NEAR(at(0.8), 0.2, 1e-3);
  EXPECT_EQ(peak(between(left, 1.61, 2)), 0);
}

TEST_F(Sound, ALoopHasNoSeam) {
  hear("[sound.loop(TONE, pitch: 0.77)]", 30);
  EXPECT_NEAR(strength(left, 385), 0.5, 0.002);
  EXPECT_LT(steepest(left), 0.026);
}

TEST_F(Sound, NothingClicks) {
  for (const char* command :
       {"sound.play(LEVEL) when tick == 1", "sound.loop(LEVEL) when tick % 4 == 1",
        "sound.loop(LEVEL, volume: f32(tick % 2))", "sound.stream([0.5]) when tick % 4 < 2",
        "sound.stream([0.5, 0.5], pan: f32(tick % 2))"}) {
    SCOPED_TRACE(command);
    hear(std::string(1, '[') + command + ']', 10);
    EXPECT_NEAR(peak(left), 0.5, 1e-3);
    EXPECT_LT(std::max(left[0], steepest(left)), 0.006);
  }
}

TEST_F(Sound, AStreamIsUnbrokenAtAnyTickRate) {
  for (const double ticks_a_second : {0.3, 7.0, 60.0, 144.0, 997.0}) {
    SCOPED_TRACE(ticks_a_second);
    const auto dt = static_cast<float>(1 / ticks_a_second);
    const auto ticks = static_cast<int>(std::ceil(0.2 * ticks_a_second));
    hear("[sound.stream(audio.oscillator(audio.Wave.sine, 440), volume: 0.5)]", ticks, dt);
    EXPECT_NEAR(static_cast<double>(left.size()), ticks * double{dt} * 48000, 0.5);
    EXPECT_NEAR(strength(left, 440), 0.5, 0.002);
    EXPECT_LT(impurity(between(left, 0.01, 10), 440), 5e-5);
  }
}

TEST_F(Sound, ABlockOfAnyLengthFillsItsTick) {
  hear(
      "[sound.stream(map(range(100), i => 0.5 * sin(f32(i) * tau / 50)), right: map(range(100), i => 0.25))]",
      30);
  EXPECT_NEAR(strength(left, 120), 0.5, 0.002);
  EXPECT_LT(steepest(left), 0.01);
  EXPECT_EQ(right.back(), 0.25);
}

TEST_F(Sound, ALoudMixIsLimitedAndNotClipped) {
  hear("map(range(500), i => sound.loop(TONE, id: i))", 12);
  EXPECT_LE(peak(left), 0.9801);
  EXPECT_NEAR(strength(left, 500), 0.98, 0.01);
  EXPECT_LT(strength(left, 1500), 0.005);
}

TEST_F(Sound, WildNumbersDoNoHarm) {
  hear(
      R"([sound.loop(TONE), sound.stream([sqrt(-1.0), 1 / f32(0)]), sound.play(sound.clip([sqrt(-1.0)], rate: -5)),
           sound.play(sound.clip([])), sound.loop(RISE, volume: sqrt(-1.0), pitch: 0, start: 1e30),
           sound.play(RISE, pitch: 1e30, start: 1e30, delay: -1), sound.stream([]), sound.play(zero(TONE))])",
      12);
  EXPECT_NEAR(strength(left, 500), 0.5, 0.002);
  EXPECT_LT(peak(left), 0.51);
}

TEST_F(Sound, AfterARewindAHeldVoiceGoesOnFromWhereItWas) {
  start(prelude + "out sound = [sound.loop(RISE, pitch: 2 when tick >= 12 else 1) when tick >= 6]");
  run(30);
  session->seek(18);
  run(6);
  end();
  ASSERT_EQ(left.size(), 36 * 800);
  EXPECT_NEAR(at(0.35), 0.4, 1e-3);
  EXPECT_NEAR(at(0.55), 0.4, 1e-3);
  EXPECT_LT(steepest(left), 0.005);
}

TEST_F(Sound, ARewindUndoesOnlyTheOneShotsOfLaterTicks) {
  start(prelude +
        R"(out sound = [sound.play(RISE, pan: -1) when tick == 0, sound.play(RISE, pan: 1) when tick == 9])");
  run(12);
  session->seek(0);
  while (session->replay_tick()) {
  }
  session->seek(3);
  run(6);
  end();
  ASSERT_EQ(left.size(), 18 * 800);
  EXPECT_NEAR(at(0.25), 0.25, 1e-3);
  EXPECT_GT(peak(between(right, 0.15, 0.2)), 0.04);
  EXPECT_EQ(peak(between(right, 0.21, 0.3)), 0);
}

TEST_F(Sound, ALoopPlaysOnThroughAnEdit) {
  start(prelude + "out sound = [sound.loop(RISE)]");
  run(12);
  session->change_program(build(prelude + "out sound = [sound.loop(RISE, volume: 0.5)]"));
  run(12);
  session->change_program(build("out n = 1"));
  run(6);
  end();
  EXPECT_NEAR(at(0.3), 0.15, 1e-3);
  EXPECT_EQ(peak(between(left, 0.41, 0.5)), 0);
}

TEST_F(Sound, AnOutputOfAnotherTypeIsNamed) {
  hear("sound.play(TONE)", 2);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no `[ ]` around it"), HasSubstr("is silent")));
}

TEST_F(Sound, AFileIsPlayedAndAMissingOneIsNamed) {
  hear("[sound.loop(TONE, pan: 1)]", 12);
  std::filesystem::rename(*options.wav, project / "a tone.wav");
  const auto game = sandbox.write("project/game.toco", R"(use std.sound
    out sound = [sound.play(sound.file(asset("a tone.wav")), pitch: 2) when tick == 0,
                 sound.loop(sound.file(asset("gone.wav")))])");
  ASSERT_EQ(toco({"run", game, "--headless", "--ticks", "6", "--wav", *options.wav}), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("gone.wav"));
  read_wav();
  EXPECT_NEAR(strength(right, 1000), 0.5, 0.002);
  EXPECT_EQ(peak(left), 0);
}

TEST_F(Sound, AReplayAndEveryBackEndGiveTheSameFile) {
  const auto game = sandbox.write("project/game.toco", prelude + R"(
    in fire: event bool
    out sound = [sound.play(sound.clip(audio.effect(audio.BLIP))) when fire, sound.loop(TONE, pitch: 1.1)])");
  const auto input = sandbox.write("in.jsonl", R"({"tick": 3, "fire": true})");
  const std::string recording = sandbox.folder / "play.tocorec";
  ASSERT_EQ(toco({"run", game, "--headless", "--ticks", "9", "--input", input, "--record", recording, "--wav",
                  *options.wav}),
            0)
      << errors;
  read_wav();
  EXPECT_GT(strength(between(left, 0.05, 0.08), 880), 0.1);
  for (const char* backend : {"interp", "cpu"}) {
    std::filesystem::remove(*options.wav);
    ASSERT_EQ(toco({"replay", recording, "--headless", "--backend", backend, "--wav", *options.wav}), 0)
        << errors;
    EXPECT_TRUE(read_file(*options.wav) == wav) << backend;
  }
  EXPECT_EQ(toco({"run", game, "--headless", "--wav", "/dev/full"}), 1);
  EXPECT_THAT(errors, HasSubstr("cannot write '/dev/full': No space left"));
}

TEST_F(Sound, WithNoSoundDeviceTheGameRunsSilent) {
  ::setenv("SDL_AUDIODRIVER", "none at all", 1);
  options.live = true;
  hear("[sound.loop(TONE)]", 6);
  ::unsetenv("SDL_AUDIODRIVER");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("runs silent")));
  EXPECT_NEAR(strength(left, 500), 0.5, 0.002);
}

TEST_F(Sound, TheSoundCardGetsTheMix) {
  const std::filesystem::path card = sandbox.folder / "card.raw";
  ::setenv("SDL_AUDIODRIVER", "disk", 1);
  ::setenv("SDL_DISKAUDIOFILE", card.c_str(), 1);
  options = {.live = true};
  start(prelude + "out sound = [sound.loop(TONE, pan: -1)]");
  run(30);
  EXPECT_TRUE(eventually([&] {
    const std::string bytes = read_file(card);
    left.resize(bytes.size() / 8);
    for (std::size_t i = 0; i < left.size(); ++i) std::memcpy(&left[i], &bytes[8 * i], 4);
    left.erase(left.begin(), std::ranges::find_if(left, [](float sample) { return sample != 0; }));
    return left.size() >= 9600;
  }));
  session->finish_devices();
  ::unsetenv("SDL_AUDIODRIVER");
  EXPECT_NEAR(strength(between(left, 0, 0.2), 500), 0.5, 0.002);
}

}  // namespace
}  // namespace toco
