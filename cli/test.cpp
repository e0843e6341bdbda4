#include <fmt/core.h>

#include <algorithm>

#include "cli/compiling.h"
#include "compiler/assets/shelf.h"
#include "compiler/build/make_folder.h"
#include "compiler/build/marks.h"
#include "compiler/build/output.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "player/console.h"
#include "player/run_options.h"
#include "runtime/compute/choice.h"
#include "suite/junit.h"
#include "suite/runner.h"
#include "suite/spans.h"
#include "vm/store/game_pack.h"
#include "vm/text_file.h"
#include "vm/tick_rate.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using suite::Verdict;

/// docs/testing.md describes them.
struct TestOptions {
  std::vector<fs::path> paths;
  bool update = false;
  bool picture = false;
  std::optional<fs::path> junit;
  std::string filter;
  int tolerance = suite::default_tolerance;
  std::optional<fs::path> add;
  std::optional<std::int32_t> tick_rate;
  std::optional<std::int32_t> from;
  std::optional<std::int32_t> to;
  std::string name;
  CompileOptions compile;
  MachineOptions machine;
};

std::string lines_of(const suite::Result& result) {
  const std::string word = result.verdict == Verdict::Failed    ? coloured_result("FAIL", Colour::Red)
                           : result.verdict == Verdict::Updated ? coloured_result("new ", Colour::Yellow)
                                                                : coloured_result("ok  ", Colour::Green);
  std::string lines = fmt::format("{} {}: {}\n", word, harmless(result.program), harmless(result.name));
  for (std::string_view rest = result.message; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    lines += fmt::format("       {}\n", harmless(line));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return lines;
}

/// Gives the new test's file.
fs::path add_test(const TestOptions& options, const fs::path& file, const suite::Engine& engine) {
  std::error_code ignored;
  if (options.paths.size() != 1 || !fs::is_regular_file(options.paths.front(), ignored) ||
      options.paths.front().extension() == recording_extension) {
    throw Error("--add needs one program's file, as in `toco test game.toco --add play.tocorec`");
  }
  Recording recording = read_recording(file);
  if (store::mark_of(recording.takes.front().program)) {
    Diagnostics diagnostics;
    const Project project = load_project(options.paths.front(), diagnostics);
    if (has_errors(diagnostics)) throw PlacedError(render(project, diagnostics));
    if (const std::string mismatch = build::mismatch(recording, project); !mismatch.empty())
      print_warning(mismatch);
    for (Take& take : recording.takes) take.program = program_value(project);
  }
  const Take span = suite::cut_span(recording, options.from, options.to,
                                    engine.with(std::make_shared<Shelf>(options.paths.front())));
  fs::path test = suite::add_recorded_test(span, recording.dt, options.paths.front(), engine, options.name);
  fmt::print(stderr, "wrote '{}', with the ticks {} to {}\n", harmless(test.string()), span.first,
             span.end - 1);
  return test;
}

int test_paths(const TestOptions& options) {
  if (options.junit) {
    build::check_not_program(*options.junit);
    make_folder_for(*options.junit);
  }
  // Unless it is asked for, no test meets a GPU: its verdict must be the same on every computer.
  MachineOptions machine = options.machine;
  machine.gpu_forced = options.compile.backend == Backend::Gpu;
  if (machine.gpu_forced) machine.gpu = open_gpu({.forced = true});
  const suite::Settings settings{.filter = options.filter,
                                 .update = options.update,
                                 .picture = options.picture,
                                 .tolerance = options.tolerance,
                                 .engine = {options.compile, machine},
                                 .tick_rate = options.tick_rate};
  const std::vector<fs::path> paths =
      options.add ? std::vector{add_test(options, *options.add, settings.engine)} : options.paths;

  // If the reader stops, as `head` does, the exit status and the report must still tell the truth.
  const auto print = [](std::string_view text) {
    try {
      print_result(text);
      flush_results();
    } catch (const OutputClosed&) {
      return;
    }
  };
  Streamer::shared().set_warn(print_warning);
  std::vector<suite::Result> results;
  suite::run_tests(paths, settings, [&](suite::Result result) {
    print(lines_of(result));
    results.push_back(std::move(result));
  });
  if (results.empty()) {
    print_error(Error(options.filter.empty() ? "there are no tests here"
                                             : fmt::format("no test has '{}' in its name", options.filter)));
  }
  const auto failed = std::ranges::count(results, Verdict::Failed, &suite::Result::verdict);
  print(fmt::format("{} passed, {} failed\n", std::ssize(results) - failed, failed));
  if (options.junit) replace_file(*options.junit, suite::junit_report(results));
  return failed > 0 || results.empty() ? 1 : 0;
}

}  // namespace

Command test_command() {
  const auto given = std::make_shared<TestOptions>();
  const Options own{
      required(path_option("PATH", "", given->paths, "Programs, projects, or folders of them")),
      flag("--update", given->update, "Accept what the programs do now in recorded tests and pictures"),
      flag("--picture", given->picture, "Give each chosen test that has no golden picture one"),
      path_option("--junit", "F.xml", given->junit, "Also write the results as JUnit XML"),
      text_option("--filter", "TEXT", given->filter, "Only the tests whose name holds this text"),
      count_option("--tolerance", given->tolerance, 0, 255,
                   "How far a colour channel may be from the golden picture (default: 8)"),
      count_option("--tick-rate", given->tick_rate, 1, max_tick_rate,
                   "Run test blocks at N ticks a second, whatever the program states"),
      path_option("--add", "RECORDING", given->add, "Make a test of the program from this recording"),
      needing("--add", count_option("--from", given->from, 0, max_ticks - 1, "The first tick of that test")),
      needing("--add", count_option("--to", given->to, 0, max_ticks - 1, "Its last tick")),
      needing("--add", text_option("--name", "NAME", given->name, "Its name")),
  };
  return {"test",
          "Run the tests in files and folders",
          own + compile_options(given->compile) + machine_options(given->machine),
          {{"toco test .", "Run every test under this folder"},
           {"toco test game.toco --filter title --picture", "Give a test its golden picture"},
           {"toco test game.toco --add play.tocorec --name rally", "Make a test from recorded play"}},
          [given] { return test_paths(*given); }};
}

}  // namespace toco::cli
