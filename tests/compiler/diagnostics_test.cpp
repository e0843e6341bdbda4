#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/graph/report.h"
#include "tests/compiler/support.h"
#include "vm/text_file.h"

namespace toco::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Diagnostics, HaveAnEntryWhoseProgramsFailAndPass) {
  const std::string manual = read_file(TOCO_SOURCE_DIR "/docs/diagnostics.md");
  for (int number = 0; number <= static_cast<int>(DiagCode::UntypedEmpty); ++number) {
    const auto code = static_cast<DiagCode>(number);
    const std::size_t start = manual.find(fmt::format("### {}\n", name_of(code)));
    ASSERT_NE(start, std::string::npos) << name_of(code);
    if (code == DiagCode::Encoding || code == DiagCode::ImportCycle)
      continue;  // These take more than a text.
    const std::string entry = manual.substr(start, manual.find("\n### ", start) - start);
    const auto program = [&](const char* mark) {
      const std::size_t from = entry.find(mark);
      return entry.substr(from, entry.find("```", from) - from);
    };
    const std::string said = complaints(program("# Faulty"));
    EXPECT_THAT(said,
                HasSubstr(fmt::format("{}[{}]", is_warning(code) ? "warning" : "error", name_of(code))));
    EXPECT_THAT(said, HasSubstr("fix: "));
    EXPECT_EQ(complaints(program("# Fixed")), "");
  }
}

TEST(Diagnostics, ReportIndependentErrorsAndNoOthers) {
  const std::string said = complaints(
      "let a = tick + dt\n"
      "let b = a * 2\n"
      "out c = [nothing, 1 + \"x\", b]\n"
      "fn uncalled() = missing + (1 + \"y\")\n"
      "out d = (1 +\n");
  for (const char* place : {":1:14: error[type-mismatch]", ":3:10: error[unknown-name]",
                            ":3:21: error[type-mismatch]", ":4:17: error[unknown-name]", "error[syntax]"}) {
    EXPECT_THAT(said, HasSubstr(place));
  }
  EXPECT_EQ(occurrences(said, "error["), 5U) << said;
}

TEST(Diagnostics, ShowTheChainOfCalls) {
  const std::string said = complaints("fn inner(x) = x % 2\nfn outer(x) = inner(x)\nout a = outer(dt)\n");
  EXPECT_THAT(said, ::testing::ContainsRegex(":1:17: error.*mod\\(a, b\\).*:2:15: note.*:3:9: note"));
}

TEST(Diagnostics, InTheLibraryAreShownAtTheCall) {
  EXPECT_THAT(complaints("out a = length(ivec2(1, 2))"), HasSubstr("main.toco:1:9: error[type-mismatch]"));
  EXPECT_THAT(complaints("out a = vec2(1, tick)"), HasSubstr("main.toco:1:17: error[type-mismatch]"));
}

TEST(Diagnostics, SuggestAFloatForAStateThatNeedsOne) {
  for (const char* next : {"t + dt", "dt", "t + 0.5", "t * dt + 1", "max(t, dt)", "f(t)"}) {
    EXPECT_THAT(complaints(fmt::format("fn f(x) = x * 0.5\nstate t = 3\nnext t = {}\nout t", next)),
                HasSubstr("`state t = 3.0`"))
        << next;
  }
  EXPECT_THAT(complaints("state p = {x: 0, y: 0}\nnext p = {p with x: p.x + dt}\nout p"), HasSubstr("0.0"));
  EXPECT_THAT(complaints("out a = fold([dt], 0, (a, x) => a + x)"), HasSubstr("0.0"));
  EXPECT_THAT(complaints("state t: i32 = 3\nnext t = t + dt\nout t"), Not(HasSubstr("3.0")));
}

TEST(Diagnostics, JudgePresenceByForm) {
  EXPECT_THAT(complaints("state s = 1 when true\nout s"), HasSubstr("can-be-absent"));
  EXPECT_THAT(complaints("out a = map([1], x => get([5], x))"), HasSubstr("presence-varies"));
  EXPECT_THAT(
      complaints("type T = enum {a: bool, b}\nin ts: [T]\nout a = map(ts, t => 1 when t.a else 2 when t.b)"),
      HasSubstr("presence-varies"));
  EXPECT_EQ(complaints("type T = enum {a: bool, b}\nin ts: [T]\nout a = map(ts, t => 1 when present(t.a) "
                       "else 2 when t.b)"),
            "");
  EXPECT_EQ(complaints("state s = restart(tick == 3, () => counter(true))\nout s"), "");
}

TEST(Diagnostics, NameTheItemOfAnEmptyArray) {
  EXPECT_THAT(complaints("out a = map([], x => x.y)"),
              HasSubstr("the item of an empty array has no field `y`"));
}

TEST(Diagnostics, CallVectorsByTheirNames) {
  EXPECT_THAT(complaints("let p: vec4 = vec3(1, 2, 3)\nout p"), HasSubstr("`p` is vec4, but receives vec3"));
  EXPECT_THAT(complaints("let p: [ivec2] = {a: vec2(1, 2), b: vec2(3, 4), c: ivec3(5, 6, 7)}\nout p"),
              HasSubstr("`p` is [ivec2], but receives {a: vec2, b: vec2, c: ivec3}"));
  EXPECT_THAT(complaints("state p = 0\nnext p = vec2(1, 2)\nout p"), HasSubstr("`state p: vec2 = ...`"));
  EXPECT_THAT(complaints("type vec2 = {u: f32}\nlet p: vec2 = {x: dt, y: dt}\nout p"),
              HasSubstr("`p` is {u: f32}, but receives {x: f32, y: f32}"));
}

TEST(Diagnostics, SuggestTheUseOfAStandardModule) {
  EXPECT_THAT(complaints("out a = draw.WHITE"), HasSubstr("fix: add `use std.draw`"));
  EXPECT_THAT(complaints("in look: scene.Material\nout look"), HasSubstr("fix: add `use std.scene`"));
  for (const char* source : {"out a = draw", "out a = paint.WHITE", "in a: paint.Color\nout a"})
    EXPECT_THAT(complaints(source), AllOf(HasSubstr("error[unknown-"), Not(HasSubstr("use std")))) << source;
}

TEST(Diagnostics, CheckTestBlocksAndIgnoredArguments) {
  EXPECT_THAT(complaints("test \"t\" { expect 1 }"), HasSubstr("type-mismatch"));
  EXPECT_THAT(complaints("fn f(x) = 1\nout a = f(tick + dt)"), HasSubstr("type-mismatch"));
}

TEST(Limits, AreRefusedWithAMessage) {
  std::string records = "let r0 = {a: tick, b: tick}\nout x = r40\n";
  std::string arrays = "let a0 = tick\nout x = a300\n";
  std::string loops = "tick";
  for (int k = 0; k < 40; ++k) records += fmt::format("let r{} = {{a: r{}, b: r{}}}\n", k + 1, k, k);
  for (int k = 0; k < 300; ++k) arrays += fmt::format("let a{} = [a{}]\n", k + 1, k);
  for (int k = 0; k < 70; ++k) loops = fmt::format("loop(1, 0, a => {})", loops);
  EXPECT_THAT(complaints(records), HasSubstr("error[limit]: a type has over 10000 parts"));
  EXPECT_THAT(complaints(arrays), HasSubstr("error[limit]: a type nests over 200 deep"));
  EXPECT_THAT(complaints("out x = " + loops), HasSubstr("nest over 63 deep"));
  EXPECT_THAT(complaints("out x = 1 << 200"), HasSubstr("error[literal-range]"));
}

TEST(Limits, NameTheNodeAtRunTime) {
  for (const CompileOptions& options : {interpreted, compiled}) {
    const auto program = build("state xs = [1]\nnext xs = xs ++ xs\nout n = len(xs)", options);
    Machine machine(program, {.memory_limit = 1 << 20});
    const auto run_on = [&] {
      while (machine.tick() < 30) machine.step();
    };
    EXPECT_THAT(run_on, ::testing::ThrowsMessage<std::runtime_error>(
                            HasSubstr("main.toco:2:14: error[limit]: in `++`")));
  }
}

}  // namespace
}  // namespace toco::testing
