#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "compiler/graph/report.h"
#include "runtime/compute/choice.h"
#include "suite/junit.h"
#include "suite/runner.h"
#include "suite/spans.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

namespace fs = std::filesystem;
using suite::Verdict;

std::string lines_of(const suite::Result& result) {
  const std::string_view word = result.verdict == Verdict::Failed    ? "FAIL"
                                : result.verdict == Verdict::Updated ? "new"
                                                                     : "ok";
  std::string lines = fmt::format("{:4} {}: {}\n", word, harmless(result.program), harmless(result.name));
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
  const Recording recording = read_recording(file);
  const Take span = suite::cut_span(recording, options.from, options.to, engine);
  fs::path test = suite::add_recorded_test(span, recording.dt, options.paths.front(), engine, options.name);
  fmt::print(stderr, "wrote '{}', with the ticks {} to {}\n", harmless(test.string()), span.first,
             span.end - 1);
  return test;
}

}  // namespace

int test_command(const TestOptions& options) {
  std::error_code ignored;
  if (options.junit && options.junit->has_parent_path() &&
      !fs::is_directory(options.junit->parent_path(), ignored)) {
    throw Error(fmt::format("cannot write '{}': there is no folder '{}'", options.junit->string(),
                            options.junit->parent_path().string()));
  }
  // Unless it is asked for, no test meets a GPU: its verdict must be the same on every computer.
  MachineOptions machine = options.machine;
  machine.gpu_forced = options.compile.backend == Backend::Gpu;
  if (machine.gpu_forced) machine.gpu = open_gpu({.forced = true});
  const suite::Settings settings{.filter = options.filter,
                                 .update = options.update,
                                 .picture = options.picture,
                                 .tolerance = options.tolerance,
                                 .engine = {options.compile, machine}};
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

}  // namespace toco::cli
