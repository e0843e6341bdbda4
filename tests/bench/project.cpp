// Measures opening and editing projects of 100,000 nodes, beside the targets.
// With a number from 1 for its argument, it measures only that project.
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <utility>

#include "compiler/text/load.h"
#include "compiler/text/print.h"
#include "compiler/upkeep/verify.h"
#include "graph-editor/document/document.h"
#include "graph-editor/document/revisions.h"
#include "graph-editor/model/scene.h"
#include "tests/bench/measure.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using graph::NodeKind;

constexpr int nodes_in_all = 100'000;
constexpr int lets = 16;
constexpr int edits = 15;
constexpr int repeats = 3;

/// In milliseconds.
struct Times {
  double clock =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
  double processor = 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
};

struct Samples {
  std::vector<double> figures;
  std::vector<double> processor;  ///< For times: how much of each was this process's work.

  void add(const Times& start, const Times& end) {
    figures.push_back(end.clock - start.clock);
    processor.push_back(end.processor - start.processor);
  }

  template <class Work>
  void time(const Work& work) {
    const Times start;
    work();
    add(start, {});
  }
};

/// The target is for the median.
void report(std::string_view what, const Samples& samples, double target = 0) {
  const double middle = median(samples.figures);
  fmt::print("  {:<60}{:>8.1f}{:>8.1f}{:>8}", what, middle, std::ranges::max(samples.figures),
             samples.processor.empty() ? "" : fmt::format("{:.1f}", median(samples.processor)));
  if (target != 0) fmt::print("   target {:<5}{}", target, middle < target ? "met" : "MISSED");
  fmt::print("\n");
  std::fflush(stdout);
}

/// Runs `work` in a process of its own. A user's starts with no memory that earlier work has mapped or
/// scattered.
void apart(const std::function<void()>& work) {
  std::fflush(stdout);
  const pid_t child = ::fork();
  if (child == 0) {
    try {
      work();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "error: %s\n", error.what());
      ::_exit(1);
    }
    std::fflush(stdout);
    ::_exit(0);
  }
  int status = -1;
  if (child < 0 || ::waitpid(child, &status, 0) != child || status != 0)
    throw Error("a measurement has failed");
}

/// Times `open` in fresh processes, without the destruction of what it gives.
template <class Open>
Samples time_apart(const Open& open, int count = repeats) {
  void* shared =
      ::mmap(nullptr, 2 * sizeof(Times), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw Error("cannot map memory");
  auto* times = static_cast<Times*>(shared);
  Samples samples;
  for (int k = 0; k < count; ++k) {
    apart([&] {
      times[0] = {};
      const auto opened = open();
      times[1] = {};
    });
    samples.add(times[0], times[1]);
  }
  ::munmap(shared, 2 * sizeof(Times));
  return samples;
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

/// As in a program that was made in the editor, every card has a position.
void place_cards(Project& project) {
  const Cards cards(project, Project::main);
  graph::Graph& graph = project.modules[static_cast<std::size_t>(Project::main)].graph;
  std::map<graph::NodeIndex, int> counts;
  for (const Cards::Card& card : cards.all()) {
    const int place = counts[card.canvas]++;
    graph::Placement& placement = graph.placements[graph[card.head].id];
    (card.kind == CardKind::Result ? placement.result : placement.position) =
        Point{place % 100 * 300, place / 100 * 150};
  }
}

/// `m0.toco` is the main module. Gives the number of nodes.
std::size_t write_program(const ScratchFolder& folder, Shape shape) {
  std::vector<std::string> texts(shape.modules);
  for (int k = 1; k < shape.modules; ++k) texts[0] += fmt::format("use \"m{}.toco\"\n", k);
  if (!shape.functions) texts[0] += "state v0 = 1\n";
  for (int k = 0; k < nodes_in_all / (shape.functions ? 100 : 4); ++k) {
    texts[k % shape.modules] +=
        shape.functions ? function(k) : fmt::format("let v{} = v{} * {} + v0\n", k + 1, k, k);
  }
  std::size_t nodes = 0;
  for (int k = 0; k < shape.modules; ++k) {
    Diagnostics diagnostics;
    Project project = load_source(texts[k], diagnostics);
    place_cards(project);
    replace_file(folder / fmt::format("m{}.toco", k), syntax::print(project[Project::main].graph));
    nodes += project[Project::main].graph.nodes.size();
  }
  return nodes;
}

/// Five kinds in turn, on cards from all over the main module.
std::vector<Change> edits_of(const Project& project) {
  const graph::Graph& graph = project[Project::main].graph;
  std::vector<Cards::Card> cards = Cards(project, Project::main).all();
  std::erase_if(cards, [&](const Cards::Card& card) { return graph[card.head].kind != NodeKind::Let; });
  std::vector<Change> changes;
  for (int k = 0; k < edits; ++k) {
    const std::size_t place = (2 * k + 1) * cards.size() / edits / 2;
    const StableId card = graph[cards[place].head].id;
    const StableId canvas = graph[cards[place].canvas].id;
    const Command kinds[] = {SetFormula{card, fmt::format("v0 * {}", 900'000 + k)},
                             Move{{{card, {-300, k}}}, canvas}, AddText{canvas, "sin(v0)", {-300, k}},
                             Rename{card, fmt::format("speed{}", k)}, Delete{{card}}};
    changes.push_back({"Edit", {Project::main, canvas}, {kinds[k % std::size(kinds)]}});
  }
  return changes;
}

void require(const Outcome& outcome) {
  if (outcome.refusal) throw Error(outcome.refusal->reason);
}

void measure_opening(const fs::path& text, const fs::path& file) {
  const auto open_text = [&] {
    auto document = std::make_unique<Document>(text);
    if (document->unsaved()) throw Error("the project differs from its text");
    return document;
  };
  const auto load = [&] {
    Diagnostics diagnostics;
    return load_project(file, diagnostics);
  };
  report("making the project, when its text is first opened, ms", time_apart(open_text, 1));
  report("loading it to run, ms", time_apart(load), 500);
  report("opening it to edit, ms", time_apart([&] { return Document(file); }), 500);
  report("opening its text to edit, with the project beside it, ms", time_apart(open_text), 500);
}

/// What the editor's window asks of its model for each edit. It compiles on another thread.
void measure_editing(const fs::path& text) {
  Document document(text);
  const std::vector<Change> changes = edits_of(document.revision()->project);
  const auto bytes = [&] { return static_cast<double>(upkeep::verify(document.project_file()).bytes); };
  const auto size = [&] { return static_cast<double>(fs::file_size(document.project_file())); };
  Samples applying;
  Samples added;
  const double first_size = size();
  double before = bytes();
  for (const Change& change : changes) {
    applying.time([&] {
      require(document.apply(change));
      if (!document.unsaved()) throw Error("an edit changed nothing");
    });
    const double after = bytes();
    added.figures.push_back((after - std::exchange(before, after)) / 1000);
  }
  report("the records that an edit adds, KB", added, 16);
  report("the file's mean growth for each edit, KB", {{(size() - first_size) / edits / 1000}}, 16);

  Samples drawing;
  Samples undoing;
  Samples saving;
  for (int k = 0; k < repeats; ++k) {
    drawing.time([&] { build_scene(*document.revision(), changes[k].canvas, nullptr, estimate_width); });
    undoing.time([&] { document.undo(); });
    saving.time([&] { document.save(); });
  }
  report("saving the module's text file, which no edit does, ms", saving);
  report("undoing an edit, with its commit, ms", undoing);
  report("making the edited canvas's scene again, ms", drawing);
  report("a whole edit, with the three stages below, ms", applying);
}

/// The same edits again, since only the layer under a `Document` tells of its stages.
void measure_stages(const fs::path& file) {
  using Stage = document::Revisions::Stage;
  document::Revisions revisions(file, document::Journal(file, {}));
  const std::vector<Change> changes = edits_of(revisions.current()->project);
  std::map<Stage, Samples> stages;
  Times start;
  revisions.observe([&](Stage ended) {
    const Times now;
    stages[ended].add(std::exchange(start, now), now);
  });
  for (const Change& change : changes) {
    start = {};
    require(revisions.apply(change));
  }
  report("  the command, on a copy of the program, ms", stages[Stage::Command]);
  report("  the text view, and the hash of its meaning, ms", stages[Stage::Text]);
  report("  the commit: values, hashes, records, undo and sync, ms", stages[Stage::Commit], 10);
}

void measure_disk(const fs::path& file) {
  store::Store::update(file, [](store::Transaction&) {});
  store::Store bare(file, store::Store::Access::Write);
  Samples syncing;
  for (int k = 0; k < edits; ++k) {
    syncing.time([&] {
      bare.write(
          [&](store::Transaction& change) { change.set_root("k", change.put(store::Value::integer(k))); });
    });
  }
  report("for comparison, a commit of one number on this disk, ms", syncing);
}

void measure(Shape shape) {
  const ScratchFolder folder;
  apart([&] {
    const std::string title = fmt::format("{}: {} nodes", shape.name, write_program(folder, shape));
    fmt::print("{:<62}{:>8}{:>8}{:>8}\n", title, "median", "worst", "CPU");
  });
  measure_opening(folder / "m0.toco", folder / "m0.tocodb");
  fs::copy_file(folder / "m0.tocodb", folder / "twin.tocodb");
  apart([&] { measure_editing(folder / "m0.toco"); });
  apart([&] { measure_stages(folder / "twin.tocodb"); });
  measure_disk(folder / "bare.tocodb");
}

constexpr Shape shapes[] = {{"1,000 functions in 25 modules", 25, true},
                            {"1,000 functions in one module", 1, true},
                            {"25,000 small definitions on one canvas", 1, false}};

}  // namespace
}  // namespace toco::editor

int main(int count, char** arguments) {
  using toco::editor::shapes;
  try {
    bool any = false;
    for (std::size_t k = 0; k < std::size(shapes); ++k) {
      if (count > 1 && arguments[1] != std::to_string(k + 1)) continue;
      toco::editor::measure(shapes[k]);
      any = true;
    }
    if (!any) throw toco::Error(fmt::format("the projects have the numbers 1 to {}", std::size(shapes)));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
