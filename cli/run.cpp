#include <fmt/core.h>

#include <string>

#include "cli/commands.h"
#include "cli/console.h"
#include "compiler/text/load.h"
#include "runtime/player.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

/// Null if the program is faulty.
std::shared_ptr<Program> build_program(const RunOptions& options) {
  Diagnostics diagnostics;
  const Project project = load_project(options.file, diagnostics);
  std::shared_ptr<Program> program = options.profile
                                         ? compile_with_probes(project, options.compile.simd, diagnostics)
                                         : compile(project, options.compile, diagnostics);
  print_diagnostics(project, diagnostics);
  return program;
}

InputScript read_script(const RunOptions& options, Machine& machine) {
  if (!options.input) return {};
  if (*options.input == "-") return {read_file("/dev/stdin"), "<stdin>", machine};
  return {read_file(*options.input), options.input->string(), machine};
}

void check_folder(const std::filesystem::path& file) {
  std::error_code ignored;
  if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path(), ignored)) {
    throw Error(fmt::format("cannot write '{}': there is no folder '{}'", file.string(),
                            file.parent_path().string()));
  }
}

/// Finds what would stop the screenshot before the run, which may be long.
void check_screenshot(const std::filesystem::path& picture, const Machine& machine) {
  if (machine.find_output("screen") == nullptr) {
    throw Error("--screenshot needs a picture, but the program has no `out screen`; std.draw makes one");
  }
  check_folder(picture);
}

void run_without_window(const RunOptions& options, Machine& machine, InputScript& script) {
  const HeadlessOptions headless{.ticks = options.ticks.value_or(script.last_tick().value_or(0) + 1),
                                 .print = options.print.value_or(Print::All),
                                 .hash = options.hash,
                                 .last_screen = options.screenshot.has_value()};
  run_headless(machine, script, headless, print_result);
  if (options.screenshot) save_screenshot(machine, *options.screenshot);
}

void run_in_window(const RunOptions& options, Machine& machine, InputScript& script) {
  const Print print = options.print.value_or(options.hash ? Print::All : Print::None);
  for (const OutputSlot& output : machine.info().outputs) {
    if (is_printed(output)) machine.want(output, print != Print::None);
  }
  TickPrinter printer(machine, options.hash);
  PlayOptions play_options{.title = options.file.stem().string(),
                           .ticks = options.ticks,
                           .screenshot = options.screenshot,
                           .before_tick = [&] { script.feed(machine); }};
  if (print == Print::All) {
    play_options.after_tick = [&] {
      print_result(printer.line());
      flush_results();
    };
  }
  play(machine, play_options);
  if (print == Print::Last && machine.tick() > 0) print_result(printer.line());
}

}  // namespace

int run_command(const RunOptions& options) {
  if (options.profile && options.compile.backend == Backend::Interpreter) {
    throw Error("--profile measures compiled code; leave out --backend interp");
  }
  // Never destroyed, because that would wait for optimised code that is still being made.
  static const std::shared_ptr<Program> program = build_program(options);
  if (program == nullptr) return 1;
  Machine machine(program, options.machine);
  InputScript script = read_script(options, machine);
  if (options.screenshot) check_screenshot(*options.screenshot, machine);
  if (options.profile) check_folder(*options.profile);
  try {
    (options.headless ? run_without_window : run_in_window)(options, machine, script);
  } catch (const OutputClosed&) {
    if (!options.screenshot && !options.profile) throw;
    throw Error(fmt::format("standard output was closed before the {} was taken; add --print none",
                            options.screenshot ? "screenshot" : "profile"));
  }
  if (options.profile)
    replace_file(*options.profile, dynamic_cast<const ProfiledProgram&>(*program).report());
  return 0;
}

}  // namespace toco::cli
