#include <fmt/core.h>

#include "tests/inspect/support.h"

namespace toco::testing {
namespace {

std::string describe(const Survey& found, NodeRef node) {
  const WireFact* fact = found.find(node);
  if (fact == nullptr) return "unknown";
  return (fact->type != nullptr ? to_string(*fact->type) : "no value") + (fact->can_be_absent ? "?" : "");
}

TEST(Survey, GivesTypesAndPresenceAroundErrors) {
  Sample sample(R"(in hit: event f32
state hp = 3.0
let hurt = hp - hit
let broken = hp * ?
let names = map([1, 2], n => "{n}")
next hp = hurt
out names)");
  const Survey found = survey(*sample.project, sample.diagnostics);
  EXPECT_TRUE(has_errors(sample.diagnostics));
  EXPECT_EQ(describe(found, sample.at("state §hp")), "f32");
  EXPECT_EQ(describe(found, sample.at("hp §- hit")), "f32?");
  EXPECT_EQ(describe(found, sample.at("let §broken")), "unknown");
  EXPECT_EQ(describe(found, sample.at("out §names")), "[text]");
}

TEST(Survey, ReachesIntoUncalledFunctionsWithoutJudgingThem) {
  Sample sample(R"(fn _twice(v: vec2, k = 2) = v * k
fn _wrong(n: i32) = n + 0.5
fn _generic(x) = x - 1)");
  const Survey found = survey(*sample.project, sample.diagnostics);
  EXPECT_THAT(sample.diagnostics, ::testing::IsEmpty());
  EXPECT_EQ(describe(found, sample.at("v §* k")), "{x: f32, y: f32}");
  EXPECT_EQ(describe(found, sample.at("x §- 1")), "unknown");
}

TEST(Survey, ListsNamedOuts) {
  Sample sample(
      "fn f(x) = { out half = x / 2 out odd = true when x % 2 == 1 }\nlet r = f(tick)\nout a = r.half");
  const Survey found = survey(*sample.project, sample.diagnostics);
  const WireFact& fact = *found.find(sample.at("let §r"));
  ASSERT_EQ(fact.outs.size(), 2);
  EXPECT_FALSE(fact.outs[0].fact.can_be_absent);
  EXPECT_TRUE(fact.outs[1].fact.can_be_absent);
}

TEST(Survey, StopsQuietlyAtItsBudget) {
  std::string source = "fn f0(x) = x + tick\n";
  for (int k = 1; k < 30; ++k) source += fmt::format("fn f{}(x) = f{}(f{}(x))\n", k, k - 1, k - 1);
  Sample sample(source + "out a = f29(tick)");
  EXPECT_TRUE(survey(*sample.project, sample.diagnostics, 5000).cut_short);
  EXPECT_THAT(sample.diagnostics, ::testing::IsEmpty());
}

template <class Number>
void give(Machine& machine, std::string_view input, const std::vector<Number>& numbers) {
  const InputSlot& slot = *machine.find_input(input);
  Array* array = machine.heap().allocate(machine.heap().layout(slot.type->item->leaves),
                                         extent_1d(static_cast<std::int32_t>(numbers.size())));
  std::ranges::copy(numbers, array->items<Number>(0).begin());
  machine.set_input(slot, std::vector{to_word(array)});
}

TEST(Tweaks, GiveWhatTheEditedProgramGives) {
  const auto source = [](std::string_view size, std::string_view rate, std::string_view on) {
    return fmt::format(R"(let SIZE = {}
let RATE = {}
let ON = {}
state sum = 0.0
next sum = sum + 1
out a = {{whole: tick + SIZE / 2, real: sum * SIZE, wide: f64(sum) + RATE / 3, byte: u8(SIZE << 4)}}
out b = {{less: SIZE < 20, items: len(range(SIZE)), wave: sin(RATE), negative: -RATE * dt}}
out c = mod(-SIZE, 7) when ON)",
                       size, rate, on);
  };
  const Sample before(source("12", "0.25", "false"));
  const std::vector literals{before.at("= §12"), before.at("= §0.25"), before.at("= §false")};
  Machine tweaked(compile_tweakable(*before.project, literals, {.cache = false}));
  Machine plain(before.build());
  const auto compare = [&] {
    tweaked.step();
    plain.step();
    for (const char* name : {"a", "b", "c"}) EXPECT_EQ(output(tweaked, name), output(plain, name));
  };
  compare();
  give<std::int64_t>(tweaked, tweaked_integers, {33, 0, 1});
  give<double>(tweaked, tweaked_floats, {0, 0.1, 0});
  EXPECT_THAT(plain.change_program(Sample(source("33", "0.1", "true")).build()), ::testing::IsEmpty());
  compare();
  EXPECT_EQ(output(tweaked, "c"), "2");
}

TEST(Tweaks, RefuseWhatMustBeConstant) {
  const Sample sample("in speed: f32 = 2.5\nout speed");
  EXPECT_EQ(compile_tweakable(*sample.project, {sample.at("= §2.5")}, {.cache = false}), nullptr);
}

TEST(Bypass, GivesTheFirstInputThatIsNoLiteral) {
  const Sample sample(
      "out a = 3 * tick\nout b = tick when false\nout c = map([tick], x => 7)\nout d = max(4, 9)");
  for (const char* node : {"3 §* tick", "§when", "§map", "§max"})
    sample.project->modules[1].graph.placements[sample.at(node).id].bypassed = true;
  Machine machine(sample.build());
  machine.step();
  machine.step();
  EXPECT_EQ(output(machine, "a") + output(machine, "b") + output(machine, "c") + output(machine, "d"),
            "11[1]4");
}

}  // namespace
}  // namespace toco::testing
