// Each form of kernel against the interpreter.
#include <fmt/core.h>

#include "tests/gpu_kernels/support.h"

namespace toco::testing {
namespace {

/// A length for each tick: around a run, a group, and the levels of runs.
const std::string sizes = R"(
let n = [0, 1, 2, 31, 32, 33, 127, 129, 1023, 1024, 1025, 4099][tick]
fn noise(i) = i32((u32(i + tick) * 2654435761) >> 9) - 4000000
let xs = map(range(n), noise)
)";
constexpr int size_ticks = 12;

TEST_F(Kernels, MapsAndGridsOfEveryRankAndColumn) {
  compare_dispatched(sizes + R"(
    out mixed = map(xs, (x, i) => {a: u8(x), b: x > 0, c: i64(x) << 30, d: f32(x), e: f64(x), f: xs[i - 1]})
    let g = grid(n % 37, tick, (x, y) => u8(x * 7 + y))
    out flat = map(g, (v, x, y) => v + g[x - 1, y] * g[x, y + 1])
    let cube = grid(3, tick, 5, (x, y, z) => x + y * 10 + z * 100)
    out deep = map(cube, (v, x, y, z) => v * cube[y, z, x])
    out cube)",
                     size_ticks);
}

TEST_F(Kernels, MapsInPlaceAndLeavesAnArrayThatIsStillNeeded) {
  compare_dispatched(R"(
    state ps = map(range(300), i => {a: i, b: u8(i), c: u64(i)})
    state kept = ps
    state other = range(300)
    next ps = map(ps, p => {p with a: p.a * 3 + i32(p.b), c: p.c + u64(p.a)})
    next kept = ps when tick % 3 == 0
    next other = map(ps, (p, i) => p.a + other[i])
    out kept)",
                     7);
}

TEST_F(Kernels, InnerLoopsFoldsReductionsAndEnums) {
  compare_dispatched(sizes + R"(
    type Shape = enum {empty, dot: i32, box: {w: u8, h: i64}}
    let few = map(range(tick * 3), noise)
    fn shape(x) = Shape.empty when x % 3 == 0 else Shape.dot(x) when x > 0 else Shape.box({w: u8(x), h: i64(x)})
    out shapes = map(xs, shape)
    out areas = map(map(xs, shape), s => i64(s.box.w) * s.box.h else i64(s.dot) else 0)
    out swaps = map(xs, x => loop(x & 15, {a: x, b: 1}, s => {a: s.b, b: s.a} when s.a != 7))
    out trips = map(xs, x => loop(x & 7, {n: 0, m: 0, z: 5}, s => {n: s.n + 1, m: s.m + 1, z: s.n} when s.z != x & 3))
    out folds = map(xs, x => fold(few, x, (s, y) => s * 31 + y when y > x))
    out trees = map(xs, x => reduce(map(range(x & 31), k => k * x), 9, (a, b) => a * 3 - b))
    out sums = map(xs, x => sum(map(few, y => y ^ x))))",
                     size_ticks);
}

TEST_F(Kernels, CallsSharedFunctions) {
  std::string source =
      "state table = range(9)\nnext table = map(table, t => t * 5 + tick)\nfn mix(v) {\n  let v0 = v\n";
  for (int k = 0; k < 40; ++k)
    source += fmt::format("  let v{} = (v{} * {} ^ v) + (v{} >> 3)\n", k + 1, k, 2 * k + 3, k);
  std::string calls = "i + tick";
  for (int k = 0; k < 14; ++k) calls = fmt::format("mix({})", calls);
  source += "  return v40 + table[v40 & 15]\n}\nout o = map(range(200), i => " + calls + ")";
  EXPECT_GT(occurrences(explain(source, Stage::Glsl), "void function"), 0U);
  compare_dispatched(source);
}

TEST_F(Kernels, ReducesInTheLanguagesTree) {
  compare_dispatched(sizes + R"(
    out tree = reduce(xs, 5, (a, b) => a * 3 - b)
    out record = reduce(map(range(n), i => {k: u8(i), w: i64(i), f: i > 9}), {k: 1, w: 2, f: true},
      (a, b) => {k: a.k - b.k, w: a.w * 5 + b.w, f: a.f != b.f})
    out floats = sum(map(range(n + 1), i => f32(noise(i)) * 0.37))
    out looped = reduce(map(range(n + 2), i => loop(i & 7, i, s => s * 3)), 0, (a, b) => loop(b & 3, a, s => s * 5 - b))
    out counted = count(range(n + 3), i => noise(i) > 0)
    out folded = fold(range(n + 4), 100, (s, i) => max(s, noise(i)) when i % 3 != 0))",
                     size_ticks);
}

TEST_F(Kernels, CollectsInOrder) {
  compare_dispatched(sizes + R"(
    out some = collect(xs, (x, i) => {x, i: u8(i), w: u64(x)} when x % 3 == 0)
    out none = collect(xs, x => x when x == 123456789)
    out chained = map(filter(xs, x => x > 0), x => x * 2))",
                     size_ticks);
}

TEST_F(Kernels, ScansWhereThatIsExact) {
  compare_dispatched(sizes + R"(
    out sums = scan(xs, tick, (s, x) => s + x)
    out several = scan(xs, {top: i64(5), bits: u8(1), seen: false},
      (s, x) => {top: max(s.top, i64(x)), bits: s.bits ^ u8(x), seen: s.seen or x > 4000000} when x % 5 != 0))",
                     size_ticks);
  EXPECT_EQ(compare("out o = scan(range(tick + 99), 0, (s, x) => s * 3 + x)").dispatches, 0U);
}

TEST_F(Kernels, ScattersInOrder) {
  compare_dispatched(sizes + R"(
    state last = map(range(50), i => {v: i, b: u8(i)})
    state counts = map(range(50), i => {sum: i, low: 0, bits: u32(0)})
    state hashed = map(range(50), i => i64(i))
    state board = grid(7, 5, () => u8(1))
    next last = scatter(last, map(xs, x => {at: x % 60, value: {v: x, b: u8(x)}}))
    next counts = scatter(counts, map(xs, x => {at: x % 60, value: x}),
      (c, x) => {sum: c.sum + x, low: min(c.low, x), bits: c.bits ^ u32(x)} when x % 7 != 0)
    next hashed = scatter(hashed, map(xs, x => {at: x % 60, value: x}), (h, x) => h * 31 + i64(x) when h % 5 != 1)
    next board = fold(xs, board, (g, x) => set(g, x & 7, x >> 3 & 7, g[x & 7, x >> 3 & 7] * 3 + 1) when x > 0 when x % 3 != 0))",
                     size_ticks);
}

TEST_F(Kernels, SortsStablyByEveryKindOfKey) {
  compare_dispatched(sizes + R"(
    let items = map(xs, (x, i) => {x, i, b: u8(x)})
    let odd = [u32(0), 0x80000000, 0x7fc00000, 0xffc00001, 0x7f800000, 0xff800000, 0x3f800000, 0xbf800000]
    out by_i32 = sort(items, p => p.x % 50)
    out by_u8 = sort(items, p => p.b)
    out by_u32 = sort(items, p => u32(p.x))
    out by_i64 = sort(items, p => i64(p.x % 9) * 0x7fffffff1)
    out by_f32 = sort(items, p => from_bits(odd[p.x & 7]))
    out by_f64 = sort(items, p => from_bits(u64(odd[p.x & 7]) << 32 | u64(p.x >> 3 & 1) * 0x7ff0000000000000)))",
                     size_ticks);
}

TEST_F(Kernels, RunsInsideALoopOfTheHost) {
  compare_dispatched("state g = range(500)\nnext g = loop(4, g, g => map(g, (v, i) => g[i - 1] + v + tick))");
}

TEST_F(Kernels, KeepsTheRulesOfIntegers) {
  for (const std::string type : {"u8", "i32", "u32", "i64", "u64"}) {
    compare_dispatched("fn number(x) = " + type + R"((x)
      state edges = [i64(0), 1, -1, 2, -7, 3, 8, 31, 32, 33, 63, 64, 255, 0x7fffffff, -0x80000000, 1 << 32,
        0x7fffffffffffffff, -0x8000000000000000]
      next edges = edges when tick > 5
      out o = grid(len(edges), len(edges), (x, y) => {
        let a = number(edges[x])
        let b = number(edges[y])
        return {add: a + b, sub: a - b, mul: a * b, div: a / b, rem: a % b, mod: mod(a, b), by7: a / 7, of7: a % 7,
          by4: a / 4, of4: a % 4, left: a << b, right: a >> b, neg: -a, abs: abs(a), low: min(a, b), high: max(a, b),
          flip: ~a, ones: popcount(a), clz: clz(a), ctz: ctz(a), less: a < b, small: abs(a) < 0,
          u8: u8(a), i32: i32(a), u32: u32(a), i64: i64(a), u64: u64(a)}
      }))",
                       1);
  }
}

TEST_F(Kernels, SaturatesFloatsAndKeepsTheirEdges) {
  for (const std::string type : {"f32", "f64"}) {
    compare_dispatched("fn number(x) = " + type + R"((x)
      state edges = [number(0), 0.5, -0.5, 1.5, 2.5, -1, 255.5, 256, 2147483520, 2147483648, -2147483648, -3e9,
        4294967296, 9.3e18, -9.3e18, 1.9e19, from_bits(u32(0x7f800000)) |> number(), from_bits(u32(0x7fc00000)) |> number()]
      next edges = edges when tick > 5
      out o = map(edges, (a, i) => {u8: u8(a), i32: i32(a), u32: u32(a), i64: i64(a), u64: u64(a), bits: bits(a),
        floor: i32(floor(a)), round: i32(round(a)), low: min(a, edges[17]), high: max(edges[17], a), same: a == a}))",
                       1);
  }
}

TEST_F(Kernels, HandsArraysToEveryKindOfHostCode) {
  compare(R"(
    state xs = range(40)
    next xs = map(xs, x => x * 3 + tick)
    fn fresh(k) = map(xs, (x, i) => xs[i + k] + x)
    fn letters(k) = from_bytes(map(fresh(k), x => u8(x & 15) + 97))
    out joined = fresh(1) ++ slice(fresh(2), 3, 9)
    out nested = map([fresh(3), fresh(4)], (a, i) => a[tick + i])
    out flat = flatten([fresh(5), fresh(6)])
    out shown = "{[fresh(7)]} {letters(8)}"
    out ordered = letters(9) < letters(10)
    out same = [fresh(11)] == [fresh(12)]
    out by_text = sort([letters(13), letters(14)], t => t)
    out folded = fold(fresh(15), 0, (s, x) => s * 7 + x)
    out texts = map(sort(fresh(16), x => -x), x => text(x))
    out keyed = each(fresh(17), x => x & 3, x => counter(x > 0)))");
}

}  // namespace
}  // namespace toco::testing
