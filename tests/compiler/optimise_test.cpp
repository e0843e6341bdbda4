// What the passes and the memory plan promise. Each program's results are compared with the interpreter's
// too.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "tests/compiler/support.h"

namespace toco::testing {
namespace {

using ::testing::HasSubstr;

const std::string data = "state xs = map(range(100), i => i * 37 % 101)\n";

/// The kernels of a tick, in the order of the text.
std::string kernels(const std::string& source) {
  run_everywhere(data + source, {.ticks = 3, .hash = true});
  const std::string text = explain_step(data + source, Stage::Graph);
  std::string found;
  for (std::size_t at = text.find("= "); at != std::string::npos; at = text.find("= ", at + 1)) {
    const std::string word = text.substr(at + 2, text.find_first_of(" .\n", at + 2) - at - 2);
    for (const char* kernel : {"generate", "collect", "loop", "reduce", "slice", "once", "call"}) {
      if (word == kernel) found += (found.empty() ? "" : " ") + word;
    }
  }
  return found;
}

TEST(Fusion, ChainsBecomeOneKernel) {
  EXPECT_EQ(kernels("out a = xs |> map(x => x * 3) |> map((x, i) => x * x / (i + 1)) |> map(x => x - tick)"),
            "generate");
  EXPECT_EQ(kernels("out a = sum(map(range(tick), i => sqrt(f32(i))))"), "reduce");
  EXPECT_EQ(kernels("out a = xs |> filter(x => x > 9) |> map(x => x * 2) |> filter(x => x % 3 == 0)"),
            "collect");
  EXPECT_EQ(kernels("out a = fold(filter(xs, x => x > 9), 0, (a, x) => a * 3 + x)"), "loop");
  EXPECT_EQ(kernels("out a = sum(filter(xs, x => x > 9))"), "reduce");
  EXPECT_EQ(kernels("out a = len(filter(xs, x => x > tick))"), "reduce");
  EXPECT_EQ(kernels("next xs = scatter(xs, map(range(tick), k => {at: k * 2, value: k}))"), "loop");
  EXPECT_EQ(kernels("out a = map(xs, (x, i) => sum(map(slice(xs, i, i + 4), y => x * y)))"),
            "generate reduce");
}

TEST(Fusion, AnIntegerFoldRunsInLanesAndAFloatOneInOrder) {
  EXPECT_EQ(kernels("out a = fold(xs, 5, (a, x) => max(a, x * x) when x < 50)"), "reduce");
  EXPECT_EQ(kernels("out a = fold(xs, 0.0, (a, x) => a + f32(x))"), "loop");
}

TEST(Fusion, SiblingsShareAKernelAndTheirProducer) {
  const std::string shared =
      "let ys = map(xs, x => sqrt(f32(x + tick)) / 3)\nstate p = [0.0]\nstate q = [0.0]\n";
  EXPECT_EQ(kernels(shared + "next p = map(ys, y => y + 1)\nnext q = map(ys, y => y * 2)"), "generate");
  EXPECT_EQ(kernels(shared + "next p = map(ys, y => y + 1)\nnext q = map(ys, y => y * 2) when tick == 1"),
            "generate generate generate");
  EXPECT_EQ(kernels(shared + "out a = sum(ys) / reduce(ys, 0, max)"), "reduce");
}

TEST(Fusion, ACostlyProducerIsStoredForAStencilOrGather) {
  const std::string producer = "let ys = map(xs, x => sqrt(f32(x + tick)) / 3)\n";
  EXPECT_EQ(kernels(producer + "out a = map(ys, (y, i) => ys[i - 1] + y + ys[i + 1])"), "generate generate");
  EXPECT_EQ(kernels(producer + "out a = map(xs, x => ys[x])"), "generate generate");
}

TEST(Hoisting, InvariantWorkLeavesKernelsAndConstantWorkTheTick) {
  EXPECT_EQ(kernels("out a = map(xs, x => x + sum(xs))"), "reduce generate");
  EXPECT_EQ(kernels("let table = sort(map(range(50), i => sin(f32(i))), x => x)\nout a = table[tick]"),
            "once");
}

TEST(Sharing, AFunctionThatIsOftenCalledIsCompiledOnce) {
  std::string outs;
  for (int k = 0; k < 20; ++k) outs += fmt::format("out a{0} = sin(f32(tick + {0}) * 1e{0})\n", k);
  run_everywhere(outs, {.ticks = 2});
  EXPECT_GE(occurrences(explain_step(outs, Stage::Graph), "= call"), 19U);
  EXPECT_LT(explain(outs, Stage::Graph).size(), 3 * explain("out a = sin(f32(tick))", Stage::Graph).size());

  std::string nested = "f32(x)";
  for (int k = 0; k < 24; ++k) nested = fmt::format("sin({} * 3)", nested);
  EXPECT_THAT(kernels("out a = map(xs, x => " + nested + ")"), HasSubstr("call call"));
}

/// Whether the schedule has no copies, and the array of the first state stays where it is.
bool stays_in_place(const std::string& source) {
  run_everywhere(source, {.ticks = 4, .hash = true});
  Machine machine(build(source, compiled));
  const auto address = [&] {
    machine.step();
    const Slot& state = machine.info().states.front();
    return machine.read(
        state)[std::ranges::find(state.type->leaves, Scalar::Ref) - state.type->leaves.begin()];
  };
  const Word first = address();
  bool stays = explain(source, Stage::Memory).starts_with("no copies");
  for (int tick = 0; tick < 5; ++tick) stays = stays && address() == first;
  return stays;
}

TEST(InPlace, ThroughRecordsBranchesAndAccumulators) {
  EXPECT_TRUE(stays_in_place(data + "next xs = set(xs, tick, xs[tick + 1])\nout a = sum(xs)"));
  EXPECT_TRUE(stays_in_place(data + "next xs = map(xs, x => x + tick)\nstate s = 0\nnext s = xs[s]"));
  EXPECT_TRUE(stays_in_place(
      data + "next xs = set(xs, 0, 1) when tick % 3 == 0 else set(xs, 1, 2) when tick % 3 == 1"));
  EXPECT_TRUE(
      stays_in_place(data + "next xs = scatter(xs, map(range(9), k => {at: k + tick, value: xs[k] * 3}))"));
  EXPECT_TRUE(stays_in_place(
      "state w = {n: 0, cells: range(99)}\nnext w = {w with cells: set(w.cells, w.n, 7), n: w.n + 1}"));
  EXPECT_TRUE(
      stays_in_place(data + "next xs = fold(range(5), xs, (a, k) => set(a, k, a[k + 1]) when a[k] > 9)"));
}

TEST(InPlace, ABinaryHeapInsideALoop) {
  const std::string heap = R"(
    fn swap(h, i, j) = set(set(h, i, h[j]), j, h[i])
    fn push(heap, value) = {
      let risen = loop(32, {h: set(heap.items, heap.size, value), i: heap.size}, s => {
        let parent = (s.i - 1) / 2
        return {h: swap(s.h, s.i, parent), i: parent} when s.i > 0 and s.h[s.i] < s.h[parent]
      })
      return {items: risen.h, size: heap.size + 1}
    }
    fn pop(heap) = {
      let size = heap.size - 1
      let sunk = loop(32, {h: set(heap.items, 0, heap.items[size]), i: 0}, s => {
        let left = 2 * s.i + 1
        let child = left + 1 when left + 1 < size and s.h[left + 1] < s.h[left] else left
        return {h: swap(s.h, s.i, child), i: child} when child < size and s.h[child] < s.h[s.i]
      })
      return {items: sunk.h, size}
    }
    state heap = {items: range(200), size: 0}
    next heap = loop(30, heap, (h, k) => pop(h) when k % 3 == 2 else push(h, (k + tick) * 7919 % 101))
    out least = heap.items[0])";
  EXPECT_TRUE(stays_in_place(heap));
}

TEST(InPlace, ACopyThatRemainsIsExplained) {
  EXPECT_EQ(explain(data + "let ys = set(xs, 0, 1)\nnext xs = ys\nout a = xs[ys[tick]]", Stage::Memory),
            "main.toco:2:10: `set` copies 400 bytes (100 items of 4)\n"
            "  because `[...]` at main.toco:4:9 still needs the old array\n");
  EXPECT_THAT(explain(data + "next xs = set(xs, tick, 1)\nout xs", Stage::Memory),
              HasSubstr("`out xs` at main.toco:3:5 still needs"));
}

TEST(InPlace, AStencilSwapsTwoBuffersAndASteadyTickAsksForNoMemory) {
  Machine machine(build(
      "state g = grid(600, 600, (x, y) => x ^ y)\nnext g = map(g, (v, x, y) => g[x - 1, y] + g[x, y + 1])\n"
      "out a = \"{g[5, 5] % 10} {filter(range(tick % 4), i => i > 0)}\"",
      compiled));
  std::set<Word> buffers;
  for (int tick = 0; tick < 8; ++tick) machine.step();
  const std::size_t warm = machine.heap().system_allocations();
  for (int tick = 0; tick < 20; ++tick) {
    machine.step();
    buffers.insert(*machine.read(machine.info().states[0]));
  }
  EXPECT_EQ(buffers.size(), 2U);
  EXPECT_EQ(machine.heap().system_allocations(), warm);
}

TEST(Kernels, ByteGridsUseFullWidthLanesAndNoGathers) {
  const std::string code = explain(
      "state g = grid(99, 9, (x, y) => u8(x))\nnext g = map(g, (v, x, y) => g[x - 1, y] + g[x + 1, y - 1])",
      Stage::Llvm);
  const int bytes = 16 << (available_simds().size() - 1);
  EXPECT_THAT(code, HasSubstr(fmt::format("load <{} x i8>", bytes)));
  EXPECT_EQ(occurrences(code, "gather"), 0U);
}

}  // namespace
}  // namespace toco::testing
