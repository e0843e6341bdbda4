// Measures opening and editing a project of 100,000 nodes, beside the targets.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "compiler/text/load.h"
#include "compiler/upkeep/collect.h"
#include "compiler/upkeep/verify.h"
#include "graph-editor/document/document.h"
#include "graph-editor/document/journal.h"
#include "tests/vm/temporary_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using Samples = std::vector<double>;

constexpr int functions = 1000;
constexpr int lets = 16;
constexpr int edits = 11;

template <class Work>
double milliseconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The target is for the median.
void report(std::string_view what, Samples samples, double target = 0) {
  std::ranges::sort(samples);
  const double median = samples[samples.size() / 2];
  fmt::print("  {:<48}{:>9.1f}{:>9.1f}", what, median, samples.back());
  if (target != 0) fmt::print("   target {:<5}{}", target, median <= target ? "met" : "MISSED");
  fmt::print("\n");
  std::fflush(stdout);
}

/// Of 100 nodes.
std::string function(int number) {
  std::string text = fmt::format("fn f{}(v0) = {{\n", number);
  for (int k = 1; k <= lets; ++k)
    text += fmt::format("  let v{} = v{} * {} + v0 / 3\n", k, k - 1, number + k);
  return text + fmt::format("  return v{}\n}}\n", lets);
}

void write_program(const TemporaryFolder& folder, int modules) {
  std::vector<std::string> texts(modules);
  for (int k = 1; k < modules; ++k) texts[0] += fmt::format("use \"m{}.toco\"\n", k);
  for (int k = 0; k < functions; ++k) texts[k % modules] += function(k);
  for (int k = 0; k < modules; ++k) replace_file(folder / fmt::format("m{}.toco", k), texts[k]);
}

void measure(int modules) {
  const TemporaryFolder folder;
  write_program(folder, modules);
  Diagnostics diagnostics;
  const Project project = load_project(folder / "m0.toco", diagnostics);
  const fs::path file = folder / "game.tocodb";
  write_project(file, project);
  std::size_t nodes = 0;
  for (const Module& module : project.modules) nodes += module.standard ? 0 : module.graph.nodes.size();
  fmt::print("{:<50}{:>9}{:>9}\n", fmt::format("Modules: {}, nodes: {}", modules, nodes), "median", "worst");

  Samples loading;
  Samples opening;
  for (int k = 0; k < 3; ++k) {
    loading.push_back(milliseconds_for([&] { load_project(file, diagnostics); }));
    opening.push_back(milliseconds_for([&] { const Document opened(file); }));
  }
  report("loading it to run, ms", loading, 500);
  report("opening it to edit, ms", opening, 500);

  // The twin gets the same edits ready made, which leaves the commit alone.
  const fs::path twin = folder / "twin.tocodb";
  fs::copy_file(file, twin);
  document::Journal journal(twin, {});
  Document document(file);
  std::vector<StableId> cards;
  for (const graph::Node& node : project[Project::main].graph.nodes) {
    if (node.kind == graph::NodeKind::Let) cards.push_back(node.id);
  }
  Samples applying;
  Samples committing;
  Samples added;
  const auto size = static_cast<double>(fs::file_size(file));
  for (int k = 0; k < edits; ++k) {
    const SetFormula edit{cards[k * cards.size() / edits], fmt::format("v0 * {}", 9000 + k)};
    const std::uint64_t before = upkeep::verify(file).bytes;
    applying.push_back(milliseconds_for([&] {
      if (const auto refusal = document.apply({"Edit", {Project::main, {}}, {edit}}).refusal)
        throw Error(refusal->reason);
    }));
    committing.push_back(
        milliseconds_for([&] { journal.add_step({"Edit"}, document.revision()->value, {}); }));
    added.push_back(static_cast<double>(upkeep::verify(file).bytes - before) / 1000);
  }
  report("committing an edit, ms", committing, 10);
  report("applying and committing it, ms", applying);
  report("the records that it adds, KB", added, 16);
  report("the file's mean growth, KB", {(static_cast<double>(fs::file_size(file)) - size) / edits / 1000},
         16);
  report("verifying, ms", {milliseconds_for([&] { upkeep::verify(file); })});
  report("removing the garbage, ms",
         {milliseconds_for([&] { upkeep::remove_garbage(file, upkeep::Steps::Drop); })});
}

}  // namespace
}  // namespace toco::editor

int main() {
  try {
    for (const int modules : {1, 25}) toco::editor::measure(modules);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
