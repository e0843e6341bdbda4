// What a device cannot do, and what must not cross to it.
#include "compiler/text/load.h"
#include "tests/gpu_kernels/support.h"

namespace toco::testing {
namespace {

const std::string stepping = "state xs = range(3000)\nnext xs = map(xs, x => x * 3 + tick)\n";

TEST_F(Kernels, RedoesAKernelWhoseLoopsRunOut) {
  device->claimed.caps_loops = true;
  // On the second tick one item is past the cap. On the third, none is alone, but two neighbours are
  // together.
  const GpuCounts counts = compare(R"(
    state xs = range(64)
    fn spin(n, x) = loop(n, x, (s, k) => s * 3 + k)
    next xs = map(xs, (x, i) => spin(70000 when tick == 1 and i == 9 else 40000 when tick == 2 and i == 8 else i, x)
      ^ spin(40000 * i32(i == 9) * i32(tick == 2), x + 1)))",
                                   4, Backend::Gpu, compiled);
  EXPECT_EQ(counts.dispatches, 1 + 4U);
}

TEST_F(Kernels, NoticesLongLoopsInEveryForm) {
  device->claimed.caps_loops = true;
  compare(R"(
    fn long(i) = loop(i32(i == 3) * 70000 + i, tick, (s, k) => s * 3 + k)
    state counts = range(8)
    out total = sum(map(range(40), long))
    out kept = collect(range(41), i => long(i) when i > 1)
    out sums = scan(range(42), 0, (s, i) => s + long(i))
    out last = scatter(range(8), map(range(43), i => {at: i, value: long(i)}))
    out piled = scatter(counts, map(range(70000), i => {at: 1, value: i}), (a, b) => a * 3 + b)
    next counts = scatter(counts, map(range(44), i => {at: i & 7, value: long(i)}), (a, b) => a + b))",
          2, Backend::Gpu, compiled);
}

TEST_F(Kernels, WaitsOnlyForLoopsThatMayBeTooLong) {
  const auto downloads = [&](const std::string& limit) {
    const std::string source =
        "state xs = range(99)\nnext xs = map(xs, x => loop(" + limit + ", x, s => s / 2 + 9 when s > 30))";
    const GpuCounts counts = steady_work(build(source, forced), 1);
    EXPECT_EQ(counts.dispatches, 1U) << limit;
    return counts.bytes_downloaded;
  };
  device->claimed.caps_loops = true;
  for (const char* limit : {"1000", "x & 255", "min(x, 500)", "tick * 100"})
    EXPECT_EQ(downloads(limit), 0U) << limit;
  for (const char* limit : {"100000", "x", "tick * 100000"}) EXPECT_EQ(downloads(limit), 4U) << limit;
  device->claimed.caps_loops = false;
  device->claimed.software = true;
  for (const char* limit : {"100000", "x"}) EXPECT_EQ(downloads(limit), 0U) << limit;
  device->claimed.software = false;
  for (const char* limit : {"2000000000", "x"}) EXPECT_EQ(downloads(limit), 4U) << limit;
}

TEST_F(Kernels, LeavesToTheCpuALoopThatIsSureToBeCapped) {
  device->claimed.caps_loops = true;
  EXPECT_EQ(
      compare("out o = map(range(9), i => loop(70000, i + tick, s => s * 3 + 1))", 2, Backend::Gpu, compiled)
          .dispatches,
      0U);
}

TEST_F(Kernels, SplitsDispatchesAtTheGroupLimit) {
  device->claimed.max_groups = {3, 2, 1};
  EXPECT_EQ(compare("out o = map(range(4000), i => i + tick)", 1).dispatches, 3U);
  EXPECT_EQ(compare("out o = grid(100, 33, (x, y) => x * y + tick)", 1).dispatches, 9U);
  compare_dispatched(stepping + "out a = sort(filter(xs, x => x % 5 != 0), x => -x)");
}

TEST_F(Kernels, StaysOnTheCpuWithoutAFeatureOrRoom) {
  device->claimed.int64 = device->claimed.float64 = device->claimed.bytes = false;
  for (const std::string type : {"i64", "f64", "u8"})
    EXPECT_EQ(compare("out o = map(range(99), i => " + type + "(i + tick))").dispatches, 0U) << type;
  const std::string growing = stepping + "out o = map(range(tick * 4000 + 1), i => xs[i % 3000] + i)";
  device->claimed.max_binding_bytes = 20000;
  EXPECT_EQ(compare(growing).dispatches, 1 + 3 + 2U);
  device->claimed.max_binding_bytes = 1 << 20;
  device->max_allocation = 20000;
  EXPECT_EQ(compare(growing).dispatches, 1 + 3 + 2U);
}

TEST_F(Kernels, ReadsAndSetsOneItemWithoutMovingTheArray) {
  const std::string source = R"(
    state xs = map(range(30000), i => {a: i, b: u8(i)})
    state copy = xs
    next xs = set(map(xs, x => {x with a: x.a + 1}), tick * 7, {a: -tick, b: 9})
    next copy = xs when tick == 1
    out o = xs[tick * 7 - 7])";
  compare(source, 4);
  compare(source + "\nout changed = set(xs, 1, {a: 0, b: 0})[1 + tick % 2]", 4);
  const GpuCounts counts = steady_work(build(source, forced), 3);
  EXPECT_EQ(counts.bytes_uploaded, 3 * 5U);
  EXPECT_EQ(counts.bytes_downloaded, 3 * 5U);
}

TEST_F(Kernels, JoinsAndSlicesWithoutMovingTheArray) {
  const std::string source = R"(
    state xs = map(range(30001), i => {a: i, b: u8(i), c: i64(i)})
    let born = [{a: tick, b: u8(7), c: i64(-1)} when tick != 1]
    let aged = map(xs, x => {x with a: x.a + 1})
    next xs = slice(born ++ aged ++ born ++ born, 3, 99999))";
  compare(source + "\nout few = slice(aged, tick - 2, 4)\nout none = slice(aged, 9, 2)", 4);
  const GpuCounts counts = steady_work(build(source, forced), 3);
  EXPECT_LT(counts.bytes_uploaded, 2000U);
  EXPECT_EQ(counts.bytes_downloaded, 0U);
}

TEST_F(Kernels, KeepsTheHostsChangesToAnUploadedArray) {
  const std::string source = R"(
    state table = [1, 2, 3, 4]
    out o = map(range(9), i => table[i & 3] * i)
    next table = )";
  compare(source + "set(table, tick, tick * 9)", 4);
  compare(source + "loop(2, table, (t, k) => set(t, t[k] & 3, t[k + 1] + tick))", 4);
  compare(source + "slice(table ++ [tick], 1, 9)", 4);
}

TEST_F(Kernels, DispatchesTheWorkloads) {
  const std::map<std::string, std::uint64_t> least{{"particles", 1},  {"nbody", 1},    {"life", 1},
                                                   {"mandelbrot", 1}, {"raymarch", 1}, {"flock", 20}};
  for (const auto& [name, dispatches] : least) {
    SCOPED_TRACE(name);
    Diagnostics diagnostics;
    const Project project =
        load_project(TOCO_SOURCE_DIR "/tests/bench/workloads/" + name + ".toco", diagnostics);
    for (const KernelPlacement& kernel : placement(project, forced, diagnostics))
      EXPECT_EQ(kernel.where, KernelPlacement::Where::Gpu) << kernel.place << kernel.reason;
    const GpuCounts counts = steady_work(build(project, diagnostics, forced), 1);
    EXPECT_GE(counts.dispatches, dispatches);
    // Only the loops of flock have no known limit, and so may need a status word.
    EXPECT_LE(counts.bytes_uploaded + counts.bytes_downloaded, name == "flock" ? 8U : 0U);
    EXPECT_LE(counts.submissions, name == "flock" ? 2U : 1U);
  }
}

}  // namespace
}  // namespace toco::testing
