// Compares the GPU with the interpreter on generated integer programs.
// TOCO_PROGRAMS sets how many, and TOCO_FIRST_SEED where they start.
#include "tests/compiler/generator.h"
#include "tests/gpu_kernels/support.h"

namespace toco::testing {
namespace {

TEST_F(Kernels, GiveTheInterpretersBitsForGeneratedPrograms) {
  const std::uint64_t first = setting("TOCO_FIRST_SEED", 0);
  const std::uint64_t before = gpu->counts().dispatches;
  for (std::uint64_t seed = first; seed < first + setting("TOCO_PROGRAMS", 40); ++seed) {
    const std::string source = generate_program(seed, Numbers::Integers);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + source);
    try {
      ASSERT_EQ(run_without_leaks(build(source, forced), {.threads = 1, .gpu = gpu, .gpu_forced = true}),
                run_without_leaks(build(source, interpreted), {.threads = 1}));
    } catch (const std::exception& failure) {
      FAIL() << failure.what();
    }
    if (HasFailure()) return;
  }
  EXPECT_GT(gpu->counts().dispatches, before);
}

}  // namespace
}  // namespace toco::testing
