#include "tests/gpu_kernels/support.h"

#include <nlohmann/json.hpp>

#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "vm/headless.h"

namespace toco::testing {
namespace {

GpuCounts operator-(const GpuCounts& a, const GpuCounts& b) {
  return {a.dispatches - b.dispatches, a.submissions - b.submissions, a.bytes_uploaded - b.bytes_uploaded,
          a.bytes_downloaded - b.bytes_downloaded};
}

std::string run_on(const std::shared_ptr<Program>& program, const std::shared_ptr<Gpu>& gpu, int ticks) {
  Machine machine(program, {.threads = 1, .gpu = gpu});
  InputScript script("", "input.jsonl", machine);
  std::string lines;
  run_headless(machine, script, {.ticks = ticks, .hash = true},
               [&](std::string_view line) { lines += line; });
  return lines;
}

/// Lines with long arrays are too slow to show as differences.
void expect_same(const std::string& lines, const std::string& expected) {
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(lines, expected).in1 - lines.begin());
  const std::size_t from = at - std::min<std::size_t>(at, 100);
  EXPECT_EQ(lines.substr(from, 200), expected.substr(from, 200)) << "at byte " << from;
}

}  // namespace

std::shared_ptr<ProfiledProgram> build_profiled(const std::string& source, Backend backend) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics);
  auto program = compile_with_probes(project, {.backend = backend, .gpu = true}, diagnostics);
  if (program == nullptr) throw std::runtime_error(render(project, diagnostics));
  return program;
}

void Kernels::SetUp() {
  GpuTest::SetUp();
  if (gpu != nullptr) device = std::make_shared<DisguisedGpu>(*gpu);
}

GpuCounts Kernels::compare(const std::string& source, int ticks, Backend backend,
                           const CompileOptions& reference) {
  SCOPED_TRACE(source);
  const GpuCounts before = gpu->counts();
  expect_same(run_on(build_profiled(source, backend), device, ticks),
              run_on(build(source, reference), nullptr, ticks));
  return gpu->counts() - before;
}

void Kernels::compare_dispatched(const std::string& source, int ticks) {
  SCOPED_TRACE(source);
  const std::shared_ptr<ProfiledProgram> program = build_profiled(source, Backend::Gpu);
  expect_same(run_on(program, device, ticks), run_on(build(source, interpreted), nullptr, ticks));
  const nlohmann::json report = nlohmann::json::parse(program->report());
  EXPECT_GT(report["dispatches"], 0);
  for (const nlohmann::json& kernel : report["kernels"]) {
    EXPECT_TRUE(kernel["function"] != "step" || kernel["dispatches"] > 0) << kernel.dump();
  }
}

GpuCounts Kernels::steady_work(const std::shared_ptr<Program>& program, int ticks) {
  Machine machine(program, {.threads = 1, .gpu = device});
  machine.step();
  machine.step();
  const GpuCounts before = gpu->counts();
  for (int tick = 0; tick < ticks; ++tick) machine.step();
  return gpu->counts() - before;
}

}  // namespace toco::testing
