#include "tests/compiler/support.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "compiler/graph/report.h"
#include "compiler/llvm/target.h"
#include "compiler/text/load.h"
#include "vm/headless.h"

namespace toco::testing {

std::shared_ptr<Program> build(const Project& project, Diagnostics diagnostics,
                               const CompileOptions& options) {
  std::shared_ptr<Program> program = compile(project, options, diagnostics);
  if (program == nullptr) throw std::runtime_error(render(project, diagnostics));
  return program;
}

std::shared_ptr<Program> build(const std::string& source, const CompileOptions& options) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics);
  return build(project, diagnostics, options);
}

std::string run(const std::shared_ptr<Program>& program, const Run& how) {
  Machine machine(program, {.threads = how.threads});
  InputScript script(how.input, "input.jsonl", machine);
  std::string lines;
  run_headless(machine, script, {.ticks = how.ticks, .hash = how.hash},
               [&](std::string_view line) { lines += line; });
  return lines;
}

std::string run_everywhere(const std::string& source, const Run& how) {
  std::string reference = run(build(source, interpreted), how);
  for (const Simd simd : available_simds()) {
    EXPECT_EQ(run(build(source, {.backend = Backend::Cpu, .simd = simd, .cache = false}), how), reference)
        << source;
  }
  return reference;
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

std::string run_without_leaks(const std::shared_ptr<Program>& program, const MachineOptions& options) {
  constexpr const char* input = R"({"tick": 1, "poke": 4, "knob": 1}
{"tick": 2, "knob": 2}
{"tick": 3, "poke": -9, "knob": -5}
{"tick": 4, "knob": 40}
)";
  Machine machine(program, options);
  InputScript script(input, "input.jsonl", machine);
  std::string lines;
  run_headless(machine, script, {.ticks = 6, .hash = true}, [&](std::string_view line) { lines += line; });
  const auto drop = [&](const std::vector<Scalar>& leaves, std::size_t offset) {
    if (const Word* words = machine.read_in_place({.offset = offset})) release(leaves, words);
  };
  for (const Slot& slot : machine.info().states) drop(slot.type->leaves, slot.offset);
  for (const Slot& slot : machine.info().outputs) drop(slot.type->leaves, slot.offset);
  for (const CacheSlot& slot : machine.info().caches) drop(slot.leaves, slot.offset);
  EXPECT_EQ(machine.heap().live_bytes(), 0U);
  return lines;
}

std::string complaints(const std::string& source) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics);
  check(project, diagnostics);
  return render(project, diagnostics);
}

std::string explain(const std::string& source, Stage stage) {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics);
  std::string text = explain(project, stage, {}, diagnostics);
  if (has_errors(diagnostics)) throw std::runtime_error(render(project, diagnostics));
  return text;
}

std::string explain_step(const std::string& source, Stage stage) {
  const std::string all = explain(source, stage);
  const std::size_t from = all.find("function step");
  return all.substr(from, all.find("\nfunction ", from) - from);
}

std::size_t occurrences(std::string_view text, std::string_view word) {
  std::size_t count = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

std::vector<Simd> available_simds() {
  std::vector<Simd> all{Simd::Sse2, Simd::Avx2, Simd::Avx512};
  std::erase_if(all, [best = native::host_target(Simd::Native).simd](Simd simd) { return simd > best; });
  return all;
}

}  // namespace toco::testing
