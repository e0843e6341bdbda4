// What is heard of a game that rolls back. A program's `guess` says which version of events it plays: 0 at
// first, and another after each correction.
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <random>

#include "runtime/sound/conductor.h"
#include "runtime/sound/mixer.h"
#include "tests/devices/spectrum.h"
#include "tests/prediction/compiled.h"
#include "vm/keyframe.h"

namespace toco {
namespace {

using Kind = sound::Cue::Kind;

/// A steady level of 0.1 for half a second, so that the mix counts voices; and a ramp that tells the time.
constexpr std::string_view clips = R"(use std.sound
in guess: i32
let FLAT = sound.clip(map(range(50), i => 0.1), rate: 100)
let RAMP = sound.clip(map(range(1000), i => f32(i) / 2000), rate: 100)
)";

class Listener {
 public:
  explicit Listener(const std::string& source)
      : machine_(compiled(std::string(clips) + source), {.threads = 1}) {}

  void run_to(std::int32_t end) {
    while (machine_.tick() < end) {
      keyframes_.resize(machine_.tick());
      keyframes_.push_back(std::make_unique<Keyframe>(machine_, memory_));
      machine_.set_input(*machine_.find_input("guess"), std::vector{to_word(guess_)});
      machine_.step();
      const auto [cues, block] = conductor_.read_predicted(machine_, false, sound::Mixer::longest_block);
      for (const sound::Cue& cue : cues) ++counts_[cue.kind];
      ASSERT_TRUE(mixer_.post(cues, block));
      std::vector<sound::Frame> mix(block.size());
      mixer_.render(mix);
      for (const sound::Frame frame : mix) heard.push_back(frame.left);
    }
  }

  /// Runs the ticks from `from` to the present again.
  void correct(std::int32_t from, std::int32_t guess) {
    const std::int32_t now = machine_.tick();
    guess_ = guess;
    keyframes_.at(from)->restore(machine_);
    run_to(now);
  }

  [[nodiscard]] int count(Kind kind) { return counts_[kind]; }
  /// The level in the middle of a tick.
  [[nodiscard]] float level(int tick) const { return heard.at(tick * 800 + 400 + sound::Limiter::delay); }
  [[nodiscard]] long voices(int tick) const { return std::lround(level(tick) * 10); }

  Samples heard;

 private:
  KeyframeMemory memory_{0};
  Machine machine_;
  std::deque<std::unique_ptr<Keyframe>> keyframes_;
  sound::Conductor conductor_{Patience::Wait, {}};
  sound::Mixer mixer_{sound::Mixer::Clock::Ticks};
  std::map<Kind, int> counts_;
  std::int32_t guess_ = 0;
};

/// It hears ticks 0 to 19 as guessed, then the correction from tick 8, and then goes on to tick 70.
std::unique_ptr<Listener> corrected(const std::string& commands) {
  auto listener = std::make_unique<Listener>("out sound = [" + commands + "]");
  listener->run_to(20);
  listener->correct(8, 1);
  listener->run_to(70);
  return listener;
}

TEST(RollbackSound, RollbacksThatChangeNothingAreNotHeard) {
  const std::string source = R"(state phase = 0.0
    next phase = phase + 800
    out sound = [
      sound.play(FLAT, 0.3) when tick % 7 == 0,
      sound.play(FLAT, 0.2, delay: 0.05) when tick % 7 == 0,
      sound.loop(RAMP, pitch: 1 + f32(tick) / 100),
      sound.hold(RAMP) when tick % 20 < 3,
      sound.stream(map(range(800), i => sin((phase + f32(i)) / 20) / 10)),
    ])";
  Listener plain(source);
  Listener rolled(source);
  plain.run_to(60);
  for (int tick = 1; tick <= 60; ++tick) {
    rolled.run_to(tick);
    rolled.correct(std::max(tick - 1 - tick % 11, 0), 0);
  }
  EXPECT_GT(peak(plain.heard), 0.3);
  EXPECT_TRUE(rolled.heard == plain.heard);
}

TEST(RollbackSound, AShotThatMovesALittleIsHeardOnce) {
  for (const std::string moved : {"12", "14", "18", "20", "22"}) {
    const auto ears =
        corrected("sound.play(FLAT, pitch: 1 + f32(guess) / 10) when tick == [16, " + moved + "][guess]");
    EXPECT_EQ(ears->count(Kind::Play), 1) << moved;
    EXPECT_EQ(ears->voices(44), 1) << moved;
  }
}

TEST(RollbackSound, AShotTakesItsCorrectedVolume) {
  const auto ears = corrected("sound.play(FLAT, 1 + f32(guess)) when tick == 10");
  EXPECT_EQ(ears->count(Kind::Play), 1);
  EXPECT_NEAR(ears->level(19), 0.1, 1e-3);
  EXPECT_NEAR(ears->level(21), 0.2, 1e-3);
}

TEST(RollbackSound, AShotThatWasNotForeseenIsHeardLateAndWhole) {
  const auto ears = corrected("sound.play(FLAT) when tick == 10 and guess == 1");
  EXPECT_EQ(ears->voices(19), 0);
  EXPECT_EQ(ears->voices(20), 1);
  EXPECT_EQ(ears->voices(49), 1);
  EXPECT_EQ(ears->voices(50), 0);
}

TEST(RollbackSound, AShotThatIsTakenBackFadesAndTheOthersStay) {
  const auto ears = corrected("sound.play(FLAT) when tick == 7 or tick == 10 and guess == 0 or tick == 19");
  EXPECT_EQ(ears->voices(19), 3);
  EXPECT_EQ(ears->voices(21), 2);
  EXPECT_LT(steepest(between(ears->heard, 0.33, 0.4)), 0.001);
}

TEST(RollbackSound, AShotThatIsTakenBackAndRestoredGoesOn) {
  Listener ears("out sound = [sound.play(RAMP) when tick == 10 and guess != 1]");
  ears.run_to(20);
  ears.correct(8, 1);
  ears.run_to(24);
  ears.correct(9, 2);
  ears.run_to(40);
  EXPECT_EQ(ears.level(22), 0);
  EXPECT_NEAR(ears.level(30), 20.5 / 60 / 20, 1e-3);
}

TEST(RollbackSound, EqualShotsStayAsManyAsTheyAre) {
  const std::string shot = "sound.play(FLAT) when tick == 10";
  EXPECT_EQ(corrected(shot + "," + shot)->voices(25), 2);
  EXPECT_EQ(corrected(shot + "," + shot + " and guess == 1")->voices(25), 2);
  EXPECT_EQ(corrected(shot + "," + shot + " and guess == 0")->voices(25), 1);
  EXPECT_EQ(corrected(shot + " or tick == 7 or tick == 21")->voices(25), 3);
}

TEST(RollbackSound, AVolleyThatMovesByItsOwnSpacingIsStillThatVolley) {
  const auto ears = corrected("sound.play(FLAT) when tick == 10 + 4 * guess or tick == 14 + 4 * guess");
  EXPECT_EQ(ears->count(Kind::Play), 2);
  EXPECT_EQ(ears->count(Kind::Recall), 0);
}

TEST(RollbackSound, AnotherClipOrNoteIsAnotherSound) {
  for (const char* shot : {"sound.play([FLAT, RAMP][guess])", "sound.play(FLAT, pitch: [1, 2][guess])"}) {
    const auto ears = corrected(std::string(shot) + " when tick == 10");
    EXPECT_EQ(ears->count(Kind::Play), 2);
    EXPECT_EQ(ears->count(Kind::Recall), 1);
  }
}

TEST(RollbackSound, ShotsThatJitterUnderRandomRollbacksAreEachHeardOnce) {
  Listener ears(R"(let shift = guess / 16 * 7 % 3 when tick / 12 == guess % 16 else 0
    out sound = [sound.play(FLAT, 0.1) when tick % 12 == 3 + shift])");
  std::mt19937 random(5);
  for (int tick = 1; tick <= 180; ++tick) {
    ears.run_to(tick);
    const int round = std::max(tick - static_cast<int>(random() % 10) - 1, 0) / 12;
    ears.correct(round * 12, static_cast<int>(random() % 3) * 16 + round);
  }
  EXPECT_EQ(ears.count(Kind::Play), 15);
  EXPECT_EQ(ears.count(Kind::Recall), 0);
}

TEST(RollbackSound, MusicThatWasStoppedByMistakeGoesOnInTime) {
  const auto ears = corrected("sound.loop(RAMP) when tick < 15 or guess == 1");
  EXPECT_EQ(ears->level(18), 0);
  EXPECT_NEAR(ears->level(30), 30.5 / 60 / 20, 1e-3);
}

TEST(RollbackSound, AHeldVoiceWhoseStartMovesDoesNotStartAgain) {
  for (const std::string moved : {"13", "19", "22"}) {
    const auto ears = corrected("sound.hold(RAMP) when tick >= [17, " + moved + "][guess]");
    for (int tick = 18; tick < 40; ++tick)
      EXPECT_NEAR(ears->level(tick), (tick - 16.5) / 60 / 20, 2e-4) << moved;
  }
}

TEST(RollbackSound, AHeldVoiceThatWasNotForeseenIsHeardFromItsStart) {
  EXPECT_NEAR(corrected("sound.hold(RAMP) when tick >= 10 and guess == 1")->level(30), 10.5 / 60 / 20, 2e-4);
  const auto brief = corrected("sound.hold(FLAT) when tick >= 10 and tick < 14 and guess == 1");
  for (int tick = 18; tick < 28; ++tick)
    EXPECT_EQ(brief->voices(tick), tick >= 20 && tick < 24 ? 1 : 0) << tick;
}

TEST(RollbackSound, AHeldVoiceThatIsTakenBackStops) {
  EXPECT_EQ(corrected("sound.loop(FLAT) when tick >= 10 and guess == 0")->voices(21), 0);
  EXPECT_EQ(corrected("sound.loop(FLAT) when tick >= 18 and guess == 0")->voices(25), 0);
}

TEST(RollbackSound, AStreamWhosePhaseIsCorrectedHasNoGapAndNoClick) {
  const auto ears = corrected(
      "sound.stream(map(range(800), i => cos(f32(tick * 800 + i) * tau / 400 + f32(guess) * pi) / 2))");
  EXPECT_EQ(ears->heard.size(), 70U * 800);
  EXPECT_LT(steepest(between(ears->heard, 0.1, 1)), 0.015);
  EXPECT_NEAR(strength(between(ears->heard, 0.35, 0.45), 120), 0.5, 0.01);
}

}  // namespace
}  // namespace toco
