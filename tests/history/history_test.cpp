#include "vm/history.h"

#include "tests/history/support.h"

namespace toco {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string summing = "in by: i32 = 1 state n = 0 next n = n + by out o = n + by";

TEST(History, ASeekShowsTheOutputsOfTheTickBefore) {
  Machine machine(build(summing));
  History history(machine);
  run(history, 10);
  history.seek(4);
  EXPECT_EQ(machine.tick(), 4);
  EXPECT_EQ(output(machine, "o"), "4");
  history.seek(-5);
  EXPECT_EQ(output(machine, "o"), "absent");
  history.seek(99);
  EXPECT_EQ(output(machine, "o"), "10");
  EXPECT_FALSE(history.replay_tick());
  EXPECT_EQ(history.branches().size(), 1U);
}

TEST(History, ResumingInThePastKeepsTheOldFuture) {
  Machine machine(build(summing));
  History history(machine);
  run(history, 10);
  const BranchId old = history.branch().id;
  history.seek(4);
  give(machine, "by", "100");
  run(history, 2);
  EXPECT_EQ(output(machine, "o"), "204");
  EXPECT_EQ(history.branch().fork, 4);
  EXPECT_EQ(history.end(), 6);
  history.seek(old, 10);
  EXPECT_EQ(output(machine, "o"), "10");
  EXPECT_THAT(error_of([&] { history.seek(BranchId{7}, 0); }), HasSubstr("no branch 7"));
}

TEST(History, RunsAcrossChangesOfTheProgram) {
  const auto first = build(summing);
  const auto second = build("state n = 0.0 next n = n + 0.5 out o = n");
  Machine machine(first);
  History history(machine);
  run(history, 3);
  history.change_program(second);
  run(history, 3);
  EXPECT_THAT(history.branch().program_changes, ElementsAre(3));
  history.seek(3);
  EXPECT_EQ(machine.program(), first);
  EXPECT_TRUE(history.replay_tick([&] { EXPECT_EQ(machine.program(), second); }));
  history.seek(6);
  EXPECT_EQ(output(machine, "o"), "4.0");
}

TEST(History, AnEditMendsAProgramThatPassedALimit) {
  Machine machine(build("state xs = [1] next xs = xs ++ xs out o = len(xs)", Backend::Cpu),
                  {.memory_limit = 1 << 20});
  History history(machine);
  EXPECT_THROW(run(history, 30), PlacedError);
  const std::int32_t tick = machine.tick();
  history.change_program(build("state xs = [1] out o = len(xs)"));
  history.step();
  EXPECT_EQ(output(machine, "o"), std::to_string(1 << tick));
}

TEST(History, AKeyframeHoldsOnlyWhatChanged) {
  Machine machine(build(R"(state still = range(1000000) state world = range(1000000)
    next world = set(world, tick * 5000, -1) out o = still[tick])",
                        Backend::Cpu));
  machine.step();
  History history(machine);
  const std::size_t whole = history.bytes();
  EXPECT_GT(whole, 8000000U);
  const std::size_t live = machine.heap().live_bytes();
  for (int k = 0; k < 10; ++k) {
    history.step();
    history.keep_keyframe();
  }
  EXPECT_LT(history.bytes() - whole, 30000U);
  EXPECT_EQ(machine.heap().live_bytes(), live) << "the world was copied";
}

TEST(History, LargeArraysThatGrowComeBack) {
  Machine machine(
      build("state xs = range(1000000) next xs = xs ++ map(range(50000), i => i * tick)", Backend::Cpu));
  History history(machine, 40 << 20);
  std::vector<std::uint64_t> hashes;
  for (int k = 0; k < 12; ++k) {
    hashes.push_back(hash(machine));
    history.step();
    history.keep_keyframe();
    ASSERT_LE(history.bytes(), 40U << 20);
  }
  for (int tick = 11; tick >= 0; --tick) {
    history.seek(tick);
    ASSERT_EQ(hash(machine), hashes[tick]);
  }
}

TEST(History, WhatItHoldsDoesNotCountAgainstTheMemoryLimit) {
  Machine machine(
      build("state xs = range(100000) next xs = map(xs, (x, i) => xs[i + 1] + tick)", Backend::Cpu),
      {.memory_limit = 1 << 20});
  History history(machine);
  for (int k = 0; k < 5; ++k) {
    run(history, 3);
    history.keep_keyframe();
  }
  const std::uint64_t last = hash(machine);
  history.seek(4);
  history.seek(15);
  EXPECT_EQ(hash(machine), last);
}

TEST(History, KeyframesThinOutBeforeAnyTickIsForgotten) {
  constexpr std::size_t budget = 1 << 20;
  Machine machine(build("state xs = range(25000) next xs = map(xs, x => x * 3 + tick)", Backend::Cpu));
  History history(machine, budget);
  std::vector<std::uint64_t> hashes;
  for (int k = 0; k < 300; ++k) {
    hashes.push_back(hash(machine));
    history.step();
    history.keep_keyframe();
    ASSERT_LE(history.bytes(), budget);
  }
  for (int tick = 299; tick >= 0; tick -= 13) {
    history.seek(tick);
    ASSERT_EQ(hash(machine), hashes[tick]);
    ASSERT_LE(history.bytes(), budget);
  }
}

TEST(History, AnEndlessLogForgetsOldBranchesAndThenOldTicks) {
  constexpr std::size_t budget = 200000;
  Machine machine(build(summing, Backend::Cpu));
  History history(machine, budget);
  run(history, 2);
  history.seek(0);
  for (int tick = 0; tick < 40000; ++tick) {
    give(machine, "by", std::to_string(tick));
    history.step();
    ASSERT_LE(history.bytes(), budget);
  }
  EXPECT_EQ(history.branches().size(), 1U);
  const std::int32_t first = history.first();
  EXPECT_GT(first, 0);
  EXPECT_LT(first, 39000) << "it forgot more than it had to";
  history.seek(first + 1);
  EXPECT_EQ(output(machine, "o"), std::to_string(first * (first + 1) / 2));
}

TEST(History, AStateLargerThanTheBudgetStillRuns) {
  Machine machine(build("state xs = range(1000) next xs = map(xs, x => x + 1) out o = xs[0]"));
  {
    History history(machine, 0);
    run(history, 20);
    history.seek(19);
    history.seek(20);
  }
  machine.step();
  EXPECT_EQ(output(machine, "o"), "20");
}

}  // namespace
}  // namespace toco
