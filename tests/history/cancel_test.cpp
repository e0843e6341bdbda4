#include <chrono>
#include <thread>

#include "tests/history/support.h"
#include "vm/history.h"
#include "vm/store/snapshot.h"

namespace toco {
namespace {

using ::testing::HasSubstr;

/// Each would run for hours with `n` at two thousand million.
const char* const runaways[] = {
    "loop(n, 1, (a, i) => loop(n, a, (b, j) => b * b + j))",
    ("loop(1000, n, (a, i) => loop(1000, a, (b, j) => loop(1000, b, (c, k) => loop(min(n, 1000), c, (d, l) "
     "=> "
     "d * d + l))))"),
    "sum(map(range(100000), k => loop(n, k, (a, i) => a * a + i when a != i - 7)))",
    "sum(map(range(n), i => sum(map(range(n), j => (i ^ j) % 7))))",
    "i32(sum(map(range(n), i => sum(map(range(n), j => sqrt(f32(i ^ j)))))))",
    "len(loop(n, map(range(99999), i => i * n), (xs, i) => sort(xs, x => x * i)))",
};

/// What a step throws when another thread cancels it.
template <class Runner>
std::string cancel_a_step(Machine& machine, Runner& runner) {
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    machine.cancel();
  });
  return error_of<Cancelled>([&] { runner.step(); });
}

TEST(Cancel, StopsRunawayLoopsAndHistoryPutsTheMachineBack) {
  for (const std::string runaway : runaways) {
    for (const Backend backend : {Backend::Interpreter, Backend::Cpu}) {
      // The interpreter would make the whole range.
      if (backend == Backend::Interpreter && runaway.find("range(n)") != std::string::npos) continue;
      SCOPED_TRACE(runaway);
      Machine machine(
          build("in n: i32 state log = [0] next log = log ++ [" + runaway + " when n > 0, tick]", backend),
          {.threads = 2});
      History history(machine);
      run(history, 3);
      const std::uint64_t before = hash(machine);
      give(machine, "n", "2000000000");
      EXPECT_EQ(cancel_a_step(machine, history), "stopped on tick 3");
      EXPECT_EQ(machine.tick(), 3);
      EXPECT_EQ(hash(machine), before);
      history.step();
      EXPECT_EQ(history.end(), 4);
    }
  }
}

TEST(Cancel, BetweenTicksLosesNothing) {
  Machine machine(build("state n = 0 next n = n + 1 out o = n"));
  machine.step();
  machine.cancel();
  EXPECT_THROW(machine.step(), Cancelled);
  EXPECT_TRUE(machine.is_whole());
  machine.step();
  EXPECT_EQ(output(machine, "o"), "1");
}

TEST(Cancel, LoopsOfManyStripsGiveTheirResults) {
  Machine machine(build(R"(let n = 200000 + tick
    out plain = loop(n, 0, (a, i) => a + (i & 1))
    out lanes = map(range(3), k => loop(n, 0, (a, i) => a + 1 when i < 65535 + k))
    out total = sum(map(range(n * 20), i => f64(i))))",
                        Backend::Cpu));
  machine.step();
  EXPECT_EQ(output(machine, "plain"), "100000");
  EXPECT_EQ(output(machine, "lanes"), "[65535, 65536, 65537]");
  EXPECT_EQ(output(machine, "total"), "7999998000000.0");
}

TEST(FailedTick, NeedsASnapshotWithoutHistory) {
  Machine machine(build("in n: i32 state xs = [1] next xs = xs ++ range(n) out o = len(xs)", Backend::Cpu),
                  {.memory_limit = 1 << 20});
  machine.step();
  const store::Value snapshot = store::take_snapshot(machine);
  give(machine, "n", "9000000");
  EXPECT_THROW(machine.step(), PlacedError);
  EXPECT_THAT(error_of([&] { machine.step(); }), HasSubstr("did not finish"));
  EXPECT_THAT(error_of([&] { store::take_snapshot(machine); }), HasSubstr("no state to save"));
  EXPECT_THROW(store::restore_snapshot(machine, {}), store::Damaged);
  EXPECT_FALSE(machine.is_whole());
  store::restore_snapshot(machine, snapshot);
  machine.step();
  EXPECT_EQ(output(machine, "o"), "1");
}

}  // namespace
}  // namespace toco
