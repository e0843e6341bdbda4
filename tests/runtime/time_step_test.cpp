#include "runtime/time_step.h"

#include <gtest/gtest.h>

#include <random>

namespace toco {
namespace {

using Seconds = TimeStep::Seconds;
constexpr Seconds tick{1.0 / 60};

TEST(TimeStep, RunsSixtyTicksASecondOnEveryDisplay) {
  for (const int rate : {10, 24, 50, 60, 75, 144, 1000}) {
    TimeStep step(tick);
    int ticks = step.advance(tick / 2);
    for (int frame = 0; frame < rate * 100; ++frame) ticks += step.advance(Seconds(1.0 / rate));
    EXPECT_EQ(ticks, 6000) << rate << " Hz";
  }
}

TEST(TimeStep, LosesNoTimeToUnevenFrames) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> length(0, 0.1);
  TimeStep step(tick);
  Seconds passed{0};
  int ticks = 0;
  for (int frame = 0; frame < 10000; ++frame) {
    const Seconds elapsed(length(random));
    passed += elapsed;
    ticks += step.advance(elapsed);
    ASSERT_NEAR((passed + step.until_next_tick()) / tick, ticks + 1, 1e-6);
  }
}

TEST(TimeStep, ForgetsALongStall) {
  TimeStep step(tick);
  EXPECT_EQ(step.advance(Seconds(1e9)), 8);
  EXPECT_EQ(step.advance(Seconds(0)), 0);
  EXPECT_EQ(step.advance(tick), 1);
}

TEST(TimeStep, RunsTicksThatAreLongerThanTheCatchUp) {
  TimeStep step(Seconds(1));
  EXPECT_EQ(step.advance(Seconds(0.75)), 0);
  EXPECT_EQ(step.until_next_tick(), Seconds(0.25));
  EXPECT_EQ(step.advance(Seconds(0.5)), 1);
}

}  // namespace
}  // namespace toco
