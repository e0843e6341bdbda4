#include <gmock/gmock.h>

#include "compiler/text/load.h"
#include "tests/gpu_kernels/support.h"

namespace toco::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Much integer work on each item of a state.
std::string heavy(const std::string& items) {
  return "state xs = range(" + items +
         ")\nnext xs = map(xs, x => loop(64, x, s => (s ^ s >> 3) * 5 + tick))\n";
}

TEST(Placement, KeepsFloatsThatReachSharedStateOnTheCpu) {
  const std::string sparks = "state xs = map(range(99999), i => f32(i))\nnext xs = map(xs, x => x * 1.5)\n";
  const std::string objection = "`map` runs on the CPU\n  because its floats can reach shared state";
  EXPECT_THAT(explain(sparks, Stage::Placement), HasSubstr("2:11: " + objection));
  EXPECT_THAT(explain("local " + sparks, Stage::Placement),
              HasSubstr("2:11: `map` runs on the GPU or the CPU"));
  const std::string count = "let c = count(range(99999), i => sqrt(f32(i + tick)) > 9)\nstate n = 0\n";
  EXPECT_THAT(explain(count + "next n = 1 when c > 5", Stage::Placement), HasSubstr("its floats can reach"));
  EXPECT_THAT(explain(count + "out c", Stage::Placement), Not(HasSubstr("its floats can reach")));
}

TEST(Placement, SaysWhyAKernelStays) {
  const std::map<std::string, std::string> reasons{
      {"map(range(tick), i => text(i))", "texts or nested arrays"},
      {"sort(range(tick), i => text(i))", "texts or nested arrays"},
      {"fold(range(tick), 0, (s, i) => s * 3 + i)", "needs the one before"},
      {"scan(range(tick), 0.0, (s, i) => s + f32(i))", "not exactly associative"},
      {"map(range(8), i => i + tick)", "too little work"},
      {"map(range(99999), i => i * i)", "only once"},
      {"map(range(tick), i => i64(i))", "if the GPU has 64-bit integers"},
  };
  for (const auto& [expression, reason] : reasons)
    EXPECT_THAT(explain("out o = " + expression, Stage::Placement), HasSubstr(reason)) << expression;
}

TEST(Placement, NamesTheNodesForAnEditor) {
  Diagnostics diagnostics;
  const Project project = load_source("out o = sum(map(range(tick), i => i * i))", diagnostics);
  const std::vector<KernelPlacement> kernels = placement(project, forced, diagnostics);
  ASSERT_EQ(kernels.size(), 1U);
  EXPECT_EQ(kernels[0].name, "sum");
  EXPECT_EQ(kernels[0].node.module, Project::main);
  EXPECT_EQ(kernels[0].fused.size(), 2U);
  EXPECT_EQ(kernels[0].where, KernelPlacement::Where::Gpu);
  EXPECT_EQ(placement(project, compiled, diagnostics)[0].where, KernelPlacement::Where::Cpu);
}

TEST(Placement, AddsNothingWithNoGpuInSight) {
  EXPECT_EQ(build(heavy("99999"), {.cache = false})->info().kernels, nullptr);
  EXPECT_THAT(explain(heavy("99999"), Stage::Llvm), Not(HasSubstr("toco_offload")));
}

TEST(Shaders, ComeInFourLanguages) {
  const std::string source =
      "state g = grid(9, 9, () => u8(1))\nnext g = map(g, (v, x, y) => v + g[x - 1, y])";
  EXPECT_THAT(explain(source, Stage::Glsl), HasSubstr("#version 450"));
  EXPECT_THAT(explain(source, Stage::Spirv), HasSubstr("OpEntryPoint GLCompute"));
  EXPECT_THAT(explain(source, Stage::Msl), HasSubstr("kernel void"));
  EXPECT_THAT(explain(source, Stage::Hlsl), HasSubstr("[numthreads(16, 8, 1)]"));
}

TEST(Shaders, SkipCostlyBranches) {
  const std::string glsl =
      explain("out o = grid(tick, 2, i => sin(f32(i)) when i % 9 == 0 else 0)", Stage::Glsl);
  const std::size_t branch = glsl.find("\n  if (v");
  ASSERT_NE(branch, std::string::npos);
  EXPECT_GT(occurrences(glsl.substr(branch), "    precise float"),
            occurrences(glsl.substr(0, branch), "precise float"));
}

TEST_F(Kernels, GoThereByThemselvesOnlyWhereThatPays) {
  const auto dispatches = [&](const std::string& source) {
    return steady_work(build_profiled(source, Backend::Auto), 1).dispatches;
  };
  device->claimed.software = false;
  EXPECT_EQ(dispatches(heavy("20000")), 1U);
  EXPECT_EQ(dispatches(heavy("50")), 0U);
  // A little work on each item is worth doing there only if the items can stay.
  const std::string light = "state xs = range(1000000)\nlet ys = map(xs, x => x * 3 + tick)\n";
  EXPECT_EQ(dispatches(light + "next xs = ys"), 1U);
  EXPECT_EQ(dispatches(light + "next xs = ys\nout o = fold(xs, 0, (s, x) => s * 3 + x)"), 0U);
  EXPECT_EQ(dispatches(light + "out ys"), 0U);
  EXPECT_EQ(
      dispatches("state xs = range(1000000)\nnext xs = slice(xs ++ [tick], 1, 2000000)\nout o = sum(xs)"),
      0U);
  device->claimed.software = true;
  EXPECT_EQ(dispatches(heavy("20000")), 0U);
}

TEST_F(Kernels, FollowAnArrayThatGrowsAndShrinks) {
  device->claimed.software = false;
  const std::string source = R"(
    state xs = range(9)
    let sized = map(range([9, 30000, 30000, 9, 9][tick]), i => xs[i % 9] + i)
    next xs = map(sized, x => loop(64, x, s => (s ^ s >> 3) * 5 + tick)))";
  EXPECT_GE(compare(source, 5, Backend::Auto, compiled).dispatches, 2U);
}

}  // namespace
}  // namespace toco::testing
