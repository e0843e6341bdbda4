#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/ir/deep_stack.h"
#include "compiler/schedule/planner.h"
#include "compiler/specialize/specialize.h"
#include "compiler/text/load.h"
#include "tests/compiler/support.h"

namespace toco::testing {
namespace {

const std::string costly =
    "fn work(n) = loop(100, tick, h => h * 31 + n)\nin a: bool\nin b: bool\nin k: i32\n";

std::string scheduled(const std::string& source) { return explain_step(costly + source, Stage::Schedule); }

TEST(Schedule, FlatRulesBecomeOneNestOfSwitches) {
  std::string rules = "let room = tick % 3\n";
  const char* forms[] = {"k == {0} and room == {1}", "room == {1} and a and k == {0}",
                         "not (room != {1} or k != {0})"};
  for (int n = 0; n < 18; ++n) {
    rules += fmt::format("state s{0} = 0\nnext s{0} = work(s{0}) when ", n) +
             fmt::format(fmt::runtime(forms[n / 6]), n % 2, n % 3) + "\n";
  }
  const std::string text = scheduled(rules);
  EXPECT_EQ(occurrences(text, "switch "), 3U) << text;
  EXPECT_EQ(occurrences(text, "case "), 8U);
  EXPECT_EQ(occurrences(text, "if "), 6U);
}

TEST(Schedule, ASharedCostlyNodeRunsOnceAndOnlyWhenNeeded) {
  const std::string text =
      scheduled("let w = work(1)\nstate x = 0\nstate y = 0\nnext x = w when a\nnext y = w + 1 when b");
  EXPECT_EQ(occurrences(text, "= loop"), 1U);
  EXPECT_THAT(text, ::testing::ContainsRegex("if[^\n]* \\{\n *%[0-9]+ = loop"));
}

TEST(Schedule, AContradictionDisappears) {
  EXPECT_EQ(occurrences(scheduled("out x = work(1) when k == 1 and (k == 2 or k == 3)"), "= loop"), 0U);
  EXPECT_EQ(occurrences(scheduled("out x = (work(1) when a and b) when not a or not b"), "= loop"), 0U);
}

TEST(Schedule, CheapArmsAreSelects) {
  const std::string text = scheduled("state x = 0\nnext x = x + 1 when a else x * 2 when b else k");
  EXPECT_EQ(occurrences(text, "if "), 0U) << text;
  EXPECT_EQ(occurrences(text, "= select"), 2U);
}

TEST(Schedule, ARareCostlyArmInAKernelHasARegion) {
  const std::string text =
      scheduled("state xs = range(99)\nnext xs = map(xs, x => work(x) when x == 5 else x)");
  EXPECT_THAT(text, ::testing::ContainsRegex("generate.*if [^\n]*\\{\n *%[0-9]+ = loop"));
}

/// Schedules a program, lets `spoil` change the root region's steps, and gives the verifier's complaint.
std::string verdict(const std::string& source,
                    const std::function<void(std::vector<schedule::Step>&)>& spoil) {
  Diagnostics diagnostics;
  const Project project = load_source(costly + source, diagnostics);
  try {
    ir::on_deep_stack([&] {
      const ir::Module module = specialize::specialize(project, diagnostics).value_or(ir::Module());
      const ir::Function& step = module.functions[ir::Module::step];
      const ir::Usage usage(step);
      schedule::Conditions conditions(step, usage, {});
      const schedule::Demand demand(module, step, usage, conditions);
      schedule::Schedule plan;
      schedule::Planner planner{module, step, usage, conditions, demand, plan};
      plan_body(planner, ir::root_body);
      spoil(plan.regions[plan.bodies.at(ir::root_body)].steps);
      verify(planner);
    });
  } catch (const std::logic_error& fault) {
    return fault.what();
  }
  return "";
}

TEST(Schedule, MoreConditionsThanBuddyTakesAreRefused) {
  EXPECT_THAT([] { const schedule::Bdds bdds(1 << 21, 1000); },
              ::testing::ThrowsMessage<ir::TooLarge>(::testing::HasSubstr("over 2000000 conditions")));
  schedule::Bdds bdds(1, 1000);
  EXPECT_EQ(bdds.size(bdds.variable(0)), 1);
}

TEST(Schedule, TheVerifierRefusesFaultyOnes) {
  using ::testing::HasSubstr;
  const std::string gated = "state x = 0\nnext x = work(x) when k > 2";
  EXPECT_EQ(verdict(gated, [](auto&) {}), "");
  EXPECT_THAT(verdict(gated, [](auto& steps) { std::swap(steps[0], steps[1]); }),
              HasSubstr("tested before it is computed"));
  EXPECT_THAT(verdict(gated, [](auto& steps) { steps[1].arms[0].value = 0; }),
              HasSubstr("exactly when it is needed"));
  EXPECT_THAT(verdict(gated, [](auto& steps) { steps.erase(steps.begin() + 1); }), HasSubstr("never runs"));
  const std::string update = "state xs = [1]\nstate y = 0\nnext y = xs[k]\nnext xs = set(xs, 0, 1)";
  EXPECT_THAT(verdict(update, [](auto& steps) { std::swap(steps[0], steps[1]); }),
              HasSubstr("read after it was taken"));
}

}  // namespace
}  // namespace toco::testing
