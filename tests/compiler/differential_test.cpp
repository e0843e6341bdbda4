// Compares the JIT with the interpreter on generated programs.
// TOCO_PROGRAMS sets how many, and TOCO_FIRST_SEED where they start.
// tests/gpu_kernels/generated_test.cpp does the same for the GPU, with the integer programs.
#include <gtest/gtest.h>

#include "compiler/ir/deep_stack.h"
#include "compiler/passes/passes.h"
#include "compiler/schedule/schedule.h"
#include "compiler/specialize/specialize.h"
#include "compiler/text/load.h"
#include "tests/compiler/generator.h"
#include "tests/compiler/support.h"

namespace toco::testing {
namespace {

TEST(GeneratedPrograms, GiveTheInterpretersBitsAtEveryWidthAndThreadCount) {
  const std::uint64_t first = setting("TOCO_FIRST_SEED", 0);
  for (std::uint64_t seed = first; seed < first + setting("TOCO_PROGRAMS", 150); ++seed) {
    const std::string source = generate_program(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + source);
    try {
      Diagnostics diagnostics;
      const Project project = load_source(source, diagnostics);
      const std::string expected =
          run_without_leaks(build(project, diagnostics, interpreted), {.threads = 1});
      for (const Simd simd : available_simds()) {
        const auto program =
            build(project, diagnostics, {.backend = Backend::Cpu, .simd = simd, .cache = false});
        for (const int threads : {1, 2, 3}) {
          ASSERT_EQ(run_without_leaks(program, {.threads = threads}), expected)
              << "simd " << static_cast<int>(simd) << ", threads " << threads;
        }
      }
    } catch (const std::exception& failure) {
      FAIL() << failure.what();
    }
    if (HasFailure()) return;
  }
}

// `plan` verifies what it makes.
TEST(GeneratedPrograms, HaveValidSchedulesOnATinyBudget) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Diagnostics diagnostics;
    const Project project = load_source(generate_program(seed), diagnostics);
    EXPECT_NO_THROW(ir::on_deep_stack([&] {
      ir::Module module = specialize::specialize(project, diagnostics).value_or(ir::Module());
      ASSERT_FALSE(has_errors(diagnostics));
      passes::optimise(module);
      for (const int size : {1, 3})
        schedule::plan(module, module.functions[ir::Module::step],
                       {.total_nodes = 40, .formula_nodes = size});
    })) << "seed "
        << seed;
  }
}

}  // namespace
}  // namespace toco::testing
