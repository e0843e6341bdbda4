#include "runtime/sound/mixer.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>
#include <random>
#include <thread>

#include "tests/devices/spectrum.h"

// The linker sends this program's calls here; see CMakeLists.txt. `new` and `delete` lead here too.
namespace {
thread_local int forbidden_calls = 0;
}
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void* __real_malloc(std::size_t);
void* __real_calloc(std::size_t, std::size_t);
void* __real_realloc(void*, std::size_t);
void __real_free(void*);
int __real_pthread_mutex_lock(pthread_mutex_t*);
void* __wrap_malloc(std::size_t size) { return ++forbidden_calls, __real_malloc(size); }
void* __wrap_calloc(std::size_t count, std::size_t size) {
  return ++forbidden_calls, __real_calloc(count, size);
}
void* __wrap_realloc(void* block, std::size_t size) { return ++forbidden_calls, __real_realloc(block, size); }
void __wrap_free(void* block) { ++forbidden_calls, __real_free(block); }
int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  return ++forbidden_calls, __real_pthread_mutex_lock(mutex);
}
}
// NOLINTEND(readability-identifier-naming)
void* operator new(std::size_t size) {
  if (void* block = __wrap_malloc(size)) return block;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return __wrap_malloc(size); }
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { __wrap_free(block); }

namespace toco::sound {
namespace {

using Kind = Cue::Kind;
constexpr int tick_frames = 800;

float sine(double hz, std::int64_t frame) {
  return static_cast<float>(0.5 * std::sin(2 * std::numbers::pi * hz * static_cast<double>(frame) / rate));
}

/// A second of 100 Hz.
struct Tone {
  Tone() {
    for (int i = 0; i < rate; ++i) samples.push_back(sine(100, i));
    clip.floats = samples.data();
    clip.frames = rate;
    clip.rate = rate;
  }
  Samples samples;
  Clip clip;
};

/// A game and a sound card, on simulated clocks.
class Stage {
 public:
  /// Posts a tick, with a block of a 100 Hz stream if `streams`.
  void tick(std::vector<Cue> cues = {}) {
    std::vector<Frame> block(tick_frames);
    for (Frame& frame : block) frame.left = streams ? sine(100, posted_++) : 0;
    cues.push_back({.kind = Kind::Tick, .frames = tick_frames});
    EXPECT_TRUE(mixer.post(cues, block));
  }

  /// Lets the card catch up with so many more of its frames.
  void pass(double frames) {
    for (owed_ += frames; owed_ >= 512; owed_ -= 512) {
      Frame out[512];
      mixer.render(out);
      for (const Frame frame : out) heard.push_back(frame.left);
    }
  }

  void play(int ticks, const std::vector<Cue>& cues = {}) {
    for (; ticks > 0; --ticks) {
      tick(cues);
      pass(tick_frames);
    }
  }

  [[nodiscard]] std::span<const float> last(double seconds) const {
    return std::span(heard).last(static_cast<std::size_t>(seconds * rate));
  }

  Mixer mixer{Mixer::Clock::Card};
  Samples heard;
  bool streams = false;

 private:
  std::int64_t posted_ = 0;
  double owed_ = 0;
};

/// The tone's own steepest step is 0.0065, and a fade adds 0.002.
constexpr float smooth = 0.011F;

TEST(Mixer, TheAudioThreadNeitherAllocatesNorLocks) {
  const int before = forbidden_calls;
  {
    const std::vector<int> allocated(100);
  }
  std::mutex mutex;
  {
    const std::scoped_lock lock(mutex);
  }
#ifndef TOCO_UNDER_TSAN
  ASSERT_EQ(forbidden_calls - before, 3) << "the counting does not work";
#else
  ASSERT_EQ(forbidden_calls - before, 1) << "TSan has its own `new`, but locks should be counted";
#endif

  const Tone tone;
  Mixer mixer(Mixer::Clock::Card);
  std::atomic<bool> done = false;
  int calls = -1;
  float loudest = 0;
  std::thread card([&] {
    const int at_first = forbidden_calls;
    for (Frame out[512]; !done || mixer.backlog() > 0;) {
      mixer.render(out);
      for (const Frame frame : out) loudest = std::max(loudest, std::abs(frame.left));
    }
    calls = forbidden_calls - at_first;
  });
  std::mt19937 random(1);
  const std::vector<Frame> block(tick_frames, {0.1F, 0.1F});
  for (std::int32_t tick = 0; tick < 300; ++tick) {
    std::vector<Cue> cues;
    if (tick % 50 == 49)
      cues.push_back({.kind = tick % 100 == 49 ? Kind::Pause : Kind::Jump, .tick = tick - 9});
    for (int i = 0; i < 20; ++i) {
      cues.push_back({.kind = i % 2 == 0 ? Kind::Play : Kind::Hold,
                      .loops = i % 4 == 1,
                      .tick = tick,
                      .key = random() % 20,
                      .clip = &tone.clip,
                      .gain = {1, 0.5F},
                      .pitch = static_cast<float>(1 + random() % 40) / 4});
    }
    if (tick == 299) cues = {{.kind = Kind::Leap}};
    cues.push_back({.kind = Kind::Tick, .tick = tick, .frames = tick_frames});
    while (!mixer.post(cues, block)) std::this_thread::yield();
  }
  done = true;
  card.join();
  EXPECT_EQ(calls, 0);
  EXPECT_NEAR(loudest, Limiter::ceiling, 1e-3);
  EXPECT_EQ(tone.clip.users, 0);
}

TEST(Mixer, AbsorbsDriftAndJitterWithoutAGap) {
  for (const double drift : {-0.002, 0.0, 0.002}) {
    SCOPED_TRACE(drift);
    Stage stage;
    stage.streams = true;
    std::mt19937 random(2);
    std::int64_t most_backlog = 0;
    for (int tick = 0; tick < 60 * 60; ++tick) {
      const auto late = static_cast<double>(random() % 200);
      stage.pass(late);
      stage.tick();
      if (tick > 20 * 60) most_backlog = std::max(most_backlog, stage.mixer.backlog());
      stage.pass(tick_frames * (1 + drift) - late);
    }
    // Unabsorbed, the drift would have come to 120 ms.
    EXPECT_LT(most_backlog, 0.05 * rate);
    EXPECT_LT(steepest(stage.heard), smooth);
    for (double at = 20; at < 59; at += 0.005)
      ASSERT_GT(peak(between(stage.heard, at, at + 0.005)), 0.499) << at;
  }
}

TEST(Mixer, AStreamFadesWhenTicksAreLateAndTheDelayIsWonBack) {
  Stage stage;
  stage.streams = true;
  stage.play(31);
  stage.pass(0.2 * rate);
  EXPECT_EQ(peak(stage.last(0.1)), 0);
  for (int i = 0; i < 12; ++i) stage.tick();
  stage.play(150);
  EXPECT_LT(stage.mixer.backlog(), 0.04 * rate);
  EXPECT_NEAR(strength(stage.last(0.2), 100), 0.5, 0.01);
  EXPECT_LT(steepest(stage.heard), smooth);
}

TEST(Mixer, ALoopGoesOnThroughALateTickButNotThroughAStuckGame) {
  const Tone tone;
  Stage stage;
  const std::vector<Cue> music{{.kind = Kind::Hold, .loops = true, .clip = &tone.clip, .gain = {1, 1}}};
  stage.play(10, music);
  stage.pass(0.3 * rate);
  EXPECT_LT(impurity(stage.last(0.4), 100), 1e-6);
  EXPECT_NEAR(strength(stage.last(0.1), 100), 0.5, 0.01);
  stage.pass(0.5 * rate);
  EXPECT_EQ(peak(stage.last(0.1)), 0);
  stage.play(10, music);
  EXPECT_NEAR(strength(stage.last(0.1), 100), 0.5, 0.01);
  EXPECT_LT(steepest(stage.heard), smooth);
}

TEST(Mixer, APauseFadesAndHoldsVoicesWhereTheyAre) {
  const Tone tone;
  Stage stage;
  stage.play(1, {{.kind = Kind::Play, .clip = &tone.clip, .gain = {1, 1}}});
  stage.play(30);
  const Cue pause{.kind = Kind::Pause};
  stage.mixer.post({&pause, 1}, {});
  stage.pass(2 * rate);
  EXPECT_EQ(peak(stage.last(1.9)), 0);
  stage.play(24);
  EXPECT_NEAR(strength(stage.last(0.3), 100), 0.5, 0.01);
  stage.play(18);
  EXPECT_EQ(peak(stage.last(0.1)), 0);
  EXPECT_LT(steepest(stage.heard), smooth);
  EXPECT_EQ(tone.clip.users, 0);
}

TEST(Mixer, KeepsTheSpacingOfTicksThatRanTogether) {
  const Samples pip{0, 0.5F, 0};
  const Clip clip{.floats = pip.data(), .frames = 3, .rate = rate};
  Stage stage;
  for (int frame = 0; frame < 8; ++frame) {
    for (int i = 0; i < 4; ++i) stage.tick({{.kind = Kind::Play, .clip = &clip, .gain = {1, 1}}});
    stage.pass(4 * tick_frames);
  }
  std::vector<std::size_t> times;
  for (std::size_t i = 0; i < stage.heard.size(); ++i) {
    if (stage.heard[i] > 0) times.push_back(i);
  }
  ASSERT_GE(times.size(), 30);
  for (std::size_t i = 2; i < times.size(); ++i) EXPECT_EQ(times[i] - times[i - 1], tick_frames);
}

TEST(Mixer, RefusesTicksWhenNothingRenders) {
  const Tone tone;
  Mixer mixer(Mixer::Clock::Card);
  const Cue cue{.kind = Kind::Play, .clip = &tone.clip};
  const std::vector<Frame> block(tick_frames);
  int posted = 0;
  while (posted < 1000 && mixer.post({&cue, 1}, block)) ++posted;
  EXPECT_EQ(posted, 2 * Mixer::longest_block / tick_frames);
  EXPECT_EQ(tone.clip.users, posted);
}

TEST(Limiter, NeverPassesItsCeilingAndThenLetsGo) {
  std::mt19937 random(3);
  std::vector<Frame> frames;
  for (int i = 0; i < 2 * rate; ++i)
    frames.push_back(
        {sine(100, i), i < rate / 2 && random() % 90 == 0 ? static_cast<float>(random() % 50) : 0});
  Limiter().apply(frames);
  for (const Frame frame : frames)
    ASSERT_LE(std::max(std::abs(frame.left), frame.right), Limiter::ceiling + 1e-6);
  for (int i = 3 * rate / 2; i < 2 * rate; ++i)
    ASSERT_EQ(frames[i].left, sine(100, i - static_cast<int>(Limiter::delay)));
}

}  // namespace
}  // namespace toco::sound
