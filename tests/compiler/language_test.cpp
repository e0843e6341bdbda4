// Corners of the language that the programs in cases/ leave out. Each runs on every back end.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/compiler/support.h"

namespace toco::testing {
namespace {

/// The values of `out a`, tick by tick, with `-` where it is absent.
std::string values(const std::string& source, int ticks = 1) {
  const std::string lines = run_everywhere(source, {.ticks = ticks});
  std::string found;
  for (std::size_t from = 0, end = 0; (end = lines.find("}\n", from)) != std::string::npos; from = end + 2) {
    const std::size_t value = lines.find("\"a\": ", from);
    found += (from == 0 ? "" : " ") + (value < end ? lines.substr(value + 5, end - value - 5) : "-");
  }
  return found;
}

TEST(Language, LiteralsInRecordsMeetTheirTypesOneByOne) {
  EXPECT_EQ(values("let t = [{n: 3000000000, w: 1}, {n: 1, w: 2}][tick]\nout a = {n: u32(1) + t.n, w: "
                   "f32(0.5) * t.w}"),
            R"({"n": 3000000001, "w": 0.5})");
  EXPECT_EQ(values("out a = u8(300 when tick == 0 else 2)", 2), "44 2");
  EXPECT_EQ(values("out a = bits(f64(1) * sqrt(2)) == bits(sqrt(f64(2)))"), "true");
}

TEST(Language, AMapIsAbsentOnlyIfAnItemIs) {
  const std::string inner =
      "let k = 1 when tick == 1\nout a = map([range(0), range(tick)], r => map(r, x => x + k))";
  EXPECT_EQ(values(inner, 3), "[[], []] [[], [1]] -");
}

TEST(Language, AFunctionMayBeEnteredAgainWithoutRecursion) {
  EXPECT_EQ(values("fn twice(f, x) = f(f(x))\nout a = twice(x => twice(y => y + 1, x), tick)"), "4");
}

TEST(Language, BuiltInsAndCasesCanBePassed) {
  EXPECT_EQ(values("type T = enum {none, n: i32}\nout a = map(map([-1, tick], abs), T.n)"),
            R"([{"n": 1}, {"n": 0}])");
}

TEST(Language, WorkThatNothingNeedsCannotFail) {
  EXPECT_EQ(values("let n = 2000000000 + tick\nstate s = [1]\nnext s = map(range(n), x => x * x) when n < "
                   "9\nout a = s",
                   2),
            "[1] [1]");
}

TEST(Language, AStateThatIsNeverReadStillAdvances) {
  const testing::Run how{.ticks = 2, .hash = true};
  EXPECT_NE(run_everywhere("state s = \"\"\nnext s = \"{tick}\"", how),
            run_everywhere("state s = \"\"", how));
}

TEST(Language, RestartKeepsTheFormOfItsExpression) {
  EXPECT_EQ(values("out a = restart(tick == 2, () => { state s = tick * 10  next s = s + 1 when tick != 2  "
                   "return s })",
                   5),
            "0 1 20 20 21");
  EXPECT_EQ(values("out a = restart(tick == 2, () => edge(true)).rose", 4), "true false true false");
  EXPECT_EQ(values("out a = restart(tick == 3, () => restart(tick == 1, () => counter(true)))", 5),
            "1 1 2 1 2");
  EXPECT_EQ(values("out a = restart(tick == 2, () => each([7], k => k, () => counter(true)))", 4),
            "[1] [2] [1] [2]");
  EXPECT_EQ(values("out a = each([1, 2], k => k, k => restart(tick == k, () => counter(true)))", 3),
            "[1, 1] [1, 2] [2, 1]");
}

TEST(Language, EachFollowsTextKeysAndKeepsArrays) {
  EXPECT_EQ(values("let names = [\"x\" when tick != 1, \"y\"]\n"
                   "out a = each(names, n => n, () => { state seen: [i32] = []  next seen = seen ++ [tick]  "
                   "return seen })",
                   4),
            "[[], []] [[0]] [[], [0, 1]] [[2], [0, 1, 2]]");
}

TEST(Language, FloatSumsAreTheSameInLanesPiecesAndInnerLoops) {
  const std::string sums = "fn bumpy(n) = sum(map(range(n), i => f32(i * 7919 % 1013) * 0.37 - 150))\n";
  for (const int count : {255, 256, 257, 16385, 70001}) {
    EXPECT_EQ(values(sums + fmt::format("out a = bumpy({0} + tick) == map([3, {0}, 0], bumpy)[1]", count)),
              "true");
  }
}

TEST(Language, LongChainsDoNotOverflowTheStack) {
  constexpr int length = 100'000;
  std::string source = fmt::format("out a = n{}\nlet n0 = tick\n", length);
  for (int k = length; k > 0; --k)
    source += fmt::format("let n{} = n{} {}\n", k, k - 1, k % 2 == 0 ? "+ 3" : "^ tick");
  const std::string expected = "{\"tick\": 0, \"a\": 150000}\n";
  EXPECT_EQ(run(build(source, interpreted), {}), expected);
  EXPECT_EQ(run(build(source, compiled), {}), expected);
}

}  // namespace
}  // namespace toco::testing
