#include "tests/cli/command_line.h"

#include "tests/gpu/programs.h"

namespace toco {
namespace {

using testing::HasSubstr;

const std::string no_driver = "export VK_ICD_FILENAMES=/none.json VK_DRIVER_FILES=/none.json; ";

class GpuCommandLine : public CommandLine {
 protected:
  GpuCommandLine() {
    write("cells.toco", cells_program());
    write("pokes.jsonl", "{\"tick\": 1, \"poke\": 9}\n{\"tick\": 4, \"poke\": 6, \"bias\": 2}\n");
  }

  /// Under validation, standard error says that it is on, and must say no more.
  [[nodiscard]] std::string on_gpu(const std::string& line) const {
    const Outcome outcome = shell(line + " --backend gpu");
    EXPECT_EQ(outcome.status, 0) << line;
    EXPECT_THAT(outcome.err, testing::AnyOf("", "vulkan: validation is on\n")) << line;
    return outcome.out;
  }

  const std::string run = "toco run cells.toco --headless --hash --input pokes.jsonl ";
};

TEST_F(GpuCommandLine, RunsSavesRecordsReplaysAndTestsAsTheCpuDoes) {
  if (const Outcome probe = shell("toco run sum.toco --headless --backend gpu"); probe.status != 0) {
    ASSERT_THAT(probe.err, HasSubstr("no usable Vulkan driver"));
    GTEST_SKIP() << probe.err;
  }
  const std::string whole = result(run + "--ticks 8 --backend interp");
  EXPECT_EQ(on_gpu(run + "--ticks 8 --record rec --history on"), whole);
  EXPECT_EQ(on_gpu("toco replay rec --headless --hash"), whole);
  const std::string first = on_gpu(run + "--ticks 3 --print none --save snap") + result(run + "--ticks 3");
  EXPECT_EQ(first + on_gpu(run + "--ticks 5 --load snap"), whole);

  write("tested.toco",
        "state a = map(range(9), i => i)\nnext a = map(a, x => x + 1)\n"
        "test \"grows\" for 3 { expect a[2] == 2 + tick }\n");
  EXPECT_THAT(on_gpu("toco test tested.toco"), HasSubstr("1 passed, 0 failed"));
}

TEST_F(GpuCommandLine, WithNoDriverOnlyAForcedGpuIsAnError) {
  for (const std::string& command : {run, std::string("toco test cells.toco ")}) {
    EXPECT_THAT(
        failure(1, no_driver + command + "--backend gpu"),
        HasSubstr("error: --backend gpu needs a Vulkan device, but there is no usable Vulkan driver"));
  }
  const Outcome outcome = shell(no_driver + run);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, result(run + "--backend interp"));
}

}  // namespace
}  // namespace toco
