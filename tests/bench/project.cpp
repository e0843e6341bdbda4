// Measures opening and editing a project of 100,000 nodes, beside the targets.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <optional>

#include "compiler/graph/value_reuse.h"
#include "compiler/text/load.h"
#include "compiler/upkeep/collect.h"
#include "compiler/upkeep/verify.h"
#include "graph-editor/document/document.h"
#include "graph-editor/document/journal.h"
#include "graph-editor/document/retext.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

constexpr int nodes_in_all = 100'000;
constexpr int lets = 16;
constexpr int edits = 31;

struct Samples {
  std::vector<double> figures;
  std::vector<double> processor;  ///< For times: how much of each was this process's work.

  template <class Work>
  void time(const Work& work) {
    const std::clock_t worked = std::clock();
    const auto start = std::chrono::steady_clock::now();
    work();
    figures.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    processor.push_back(1000.0 * static_cast<double>(std::clock() - worked) / CLOCKS_PER_SEC);
  }
};

double median_of(std::vector<double> figures) {
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
}

/// The target is for the median.
void report(std::string_view what, const Samples& samples, double target = 0) {
  const double median = median_of(samples.figures);
  fmt::print("  {:<52}{:>9.1f}{:>9.1f}{:>9}", what, median, std::ranges::max(samples.figures),
             samples.processor.empty() ? "" : fmt::format("{:.1f}", median_of(samples.processor)));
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

struct Shape {
  std::string_view name;
  int modules;
  bool functions;  ///< Otherwise it has top-level `let`s of 4 nodes.
};

void write_program(const ScratchFolder& folder, Shape shape) {
  std::vector<std::string> texts(shape.modules);
  for (int k = 1; k < shape.modules; ++k) texts[0] += fmt::format("use \"m{}.toco\"\n", k);
  if (!shape.functions) texts[0] += "state v0 = 1\n";
  for (int k = 0; k < nodes_in_all / (shape.functions ? 100 : 4); ++k) {
    texts[k % shape.modules] +=
        shape.functions ? function(k) : fmt::format("let v{} = v{} * {} + v0\n", k + 1, k, k);
  }
  for (int k = 0; k < shape.modules; ++k) replace_file(folder / fmt::format("m{}.toco", k), texts[k]);
}

/// Imports the text, and gives the cards that are to be edited.
std::vector<StableId> import_program(const fs::path& text, const fs::path& file, std::string_view name) {
  Diagnostics diagnostics;
  const Project project = load_project(text, diagnostics);
  write_project(file, project);
  std::size_t nodes = 0;
  for (const Module& module : project.modules) nodes += module.standard ? 0 : module.graph.nodes.size();
  fmt::print("{:<54}{:>9}{:>9}{:>9}\n", fmt::format("{}: {} nodes", name, nodes), "median", "worst", "CPU");
  std::vector<StableId> cards;
  for (const graph::Node& node : project[Project::main].graph.nodes) {
    if (node.kind == graph::NodeKind::Let) cards.push_back(node.id);
  }
  return cards;
}

void measure_opening(const fs::path& file) {
  Samples loading;
  Samples opening;
  for (int k = 0; k < 3; ++k) {
    Diagnostics diagnostics;
    std::optional<Project> loaded;
    loading.time([&] { loaded = load_project(file, diagnostics); });
    loaded.reset();
    std::optional<Document> opened;
    opening.time([&] { opened.emplace(file); });
  }
  report("loading it to run, ms", loading, 500);
  report("opening it to edit, ms", opening, 500);
}

Change edit_number(int k, const std::vector<StableId>& cards) {
  const SetFormula edit{cards[(2 * k + 1) * cards.size() / edits / 2], fmt::format("v0 * {}", 900'000 + k)};
  return {"Edit", {Project::main, {}}, {edit}};
}

/// The steps of `Document::apply`, with the commit timed alone: from the edited graph to the end of the sync.
void measure_commits(const fs::path& file, const std::vector<StableId>& cards) {
  store::Store::update(file.string() + ".bare", [](store::Transaction&) {});
  store::Store bare(file.string() + ".bare", store::Store::Access::Write);
  document::Journal journal(file, {});
  Revision revision;
  revision.project = load_edited(journal.modules(), revision.diagnostics, file);
  revision.value = program_value_like(revision.project, journal.program());
  Samples retexting;
  Samples committing;
  Samples syncing;
  const auto bytes = static_cast<double>(upkeep::verify(file).bytes);
  const auto size = static_cast<double>(fs::file_size(file));
  for (int k = 0; k < edits; ++k) {
    Project edited = revision.project;
    if (const auto refusal = execute(edited, edit_number(k, cards)).refusal) throw Error(refusal->reason);
    std::optional<std::map<ModuleId, graph::Stretch>> changes;
    retexting.time([&] { changes = document::retext(revision, edited); });
    committing.time([&] {
      if (!changes) throw Error("the edit took the trip of its whole module");
      journal.catch_up();
      revision.value = program_value_after(edited, revision.value, *changes);
      journal.add_step({"Edit"}, revision.value, {});
    });
    revision.project = std::move(edited);
    syncing.time([&] {
      bare.write(
          [&](store::Transaction& change) { change.set_root("k", change.put(store::Value::integer(k))); });
    });
  }
  report("finding what an edit changed, and its text, ms", retexting);
  report("committing it: values, hashes, records, sync, ms", committing, 10);
  report("a commit of one number on this disk, ms", syncing);
  const auto mean = [](double total) { return Samples{{total / edits / 1000}}; };
  report("the records that it adds, on average, KB",
         mean(static_cast<double>(upkeep::verify(file).bytes) - bytes), 16);
  report("the file's growth, on average, KB", mean(static_cast<double>(fs::file_size(file)) - size), 16);
}

void measure_editing(const fs::path& file, const std::vector<StableId>& cards) {
  Document document(file);
  Samples applying;
  Samples undoing;
  for (int k = 0; k < edits; k += 5) {
    applying.time([&] {
      if (const auto refusal = document.apply(edit_number(k, cards)).refusal) throw Error(refusal->reason);
    });
  }
  for (int k = 0; k < 3; ++k) undoing.time([&] { document.undo(); });
  report("applying and committing an edit, ms", applying);
  report("undoing it, ms", undoing);
}

void measure(Shape shape) {
  const ScratchFolder folder;
  write_program(folder, shape);
  const fs::path file = folder / "game.tocodb";
  const std::vector<StableId> cards = import_program(folder / "m0.toco", file, shape.name);
  measure_opening(file);
  fs::copy_file(file, folder / "twin.tocodb");
  measure_editing(folder / "twin.tocodb", cards);
  measure_commits(file, cards);
  Samples verifying;
  verifying.time([&] { upkeep::verify(file); });
  report("verifying, ms", verifying);
  Samples collecting;
  collecting.time([&] { upkeep::remove_garbage(file, upkeep::Steps::Drop); });
  report("removing the garbage, ms", collecting);
}

constexpr Shape shapes[] = {{"1,000 functions in one module", 1, true},
                            {"1,000 functions in 25 modules", 25, true},
                            {"25,000 small definitions", 1, false}};

}  // namespace
}  // namespace toco::editor

int main() {
  try {
    for (const auto& shape : toco::editor::shapes) toco::editor::measure(shape);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
