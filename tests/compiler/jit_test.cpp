#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "compiler/text/load.h"
#include "tests/compiler/support.h"
#include "vm/scratch_folder.h"
#include "vm/store/store.h"

namespace toco::testing {
namespace {

namespace fs = std::filesystem;

const std::string source =
    "state xs = range(50)\nnext xs = map(xs, x => x * 3 + tick)\nout a = \"{sum(xs)}\"";
const Run ticks{.ticks = 200, .hash = true};

class Cache : public ::testing::Test {
 protected:
  Cache() { ::setenv("XDG_CACHE_HOME", (folder_ / "cache").c_str(), 1); }
  ~Cache() override { ::unsetenv("XDG_CACHE_HOME"); }

  [[nodiscard]] fs::path file() const { return folder_ / "cache/toco/code.tocodb"; }
  [[nodiscard]] std::size_t entries() const {
    std::size_t count = 0;
    store::Store(file(), store::Store::Access::Read).read([&](const store::Transaction& cache) {
      count = cache.roots().size();
    });
    return count;
  }

 private:
  ScratchFolder folder_;
};

TEST_F(Cache, KeepsBothTiersAndFindsThemByMeaning) {
  const std::string expected = run(build(source, interpreted), ticks);
  EXPECT_EQ(run(build(source, {}), ticks), expected);
  EXPECT_EQ(entries(), 2U);
  EXPECT_EQ(run(build("# A comment moves every line.\n" + source, {}), ticks), expected);
  EXPECT_EQ(entries(), 2U);
  EXPECT_NE(run(build(source + " ++ \"!\"", {.backend = Backend::Cpu}), ticks), expected);
  EXPECT_EQ(entries(), 3U);
}

TEST_F(Cache, DamageOnlyCostsTime) {
  const std::string expected = run(build(source, {.backend = Backend::Cpu}), ticks);
  fs::resize_file(file(), fs::file_size(file()) / 2);
  EXPECT_EQ(run(build(source, {.backend = Backend::Cpu}), ticks), expected);
  std::ofstream(file()) << "not a store";
  EXPECT_EQ(run(build(source, {.backend = Backend::Cpu}), ticks), expected);
  EXPECT_EQ(entries(), 1U);
}

TEST(Profile, TimesKernelsWithTheirFusedNodesAndCountsRegions) {
  Diagnostics diagnostics;
  const Project project = load_source(
      "state xs = range(5000)\nlet doubled = map(xs, x => x * 2)\nstate s = 0\nnext s = sum(doubled) when "
      "tick % 4 == 0",
      diagnostics);
  const std::shared_ptr<ProfiledProgram> program = compile_with_probes(project, {}, diagnostics);
  run(program, {.ticks = 20});
  const auto report = nlohmann::json::parse(program->report());
  EXPECT_EQ(report["ticks"], 20);
  const auto kernel =
      *std::ranges::find(report["kernels"], "step", [](const auto& entry) { return entry["function"]; });
  EXPECT_EQ(kernel["runs"], 5);
  EXPECT_GT(kernel["seconds"], 0);
  EXPECT_EQ(kernel["nodes"].dump(),
            R"([{"at":"main.toco:4:10","name":"sum"},{"at":"main.toco:2:15","name":"map"}])");
  EXPECT_EQ(report["regions"][0]["active"], 20);
  EXPECT_EQ(report["regions"][1]["active"], 5);
}

}  // namespace
}  // namespace toco::testing
