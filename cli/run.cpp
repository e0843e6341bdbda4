#include <algorithm>
#include <string>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/playing.h"
#include "cli/reloader.h"
#include "compiler/graph/project_file.h"
#include "compiler/text/load.h"
#include "suite/spans.h"
#include "vm/store/snapshot.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

/// Its program is null if that is faulty.
Build build_program(const RunOptions& options) {
  Diagnostics diagnostics;
  const Project project = load_project(options.file, diagnostics);
  const auto build = [&](const Project& part, Diagnostics& found) {
    Build made{destroyed_in_background(options.profile ? compile_with_probes(part, options.compile, found)
                                                       : compile(part, options.compile, found))};
    if (made.program && (options.record || !options.headless)) made.source = program_value(part);
    return made;
  };
  const Edit edit = build_to_run(options.file, project, std::move(diagnostics), build);
  print_note(edit.errors);
  return edit.build;
}

InputScript read_script(const RunOptions& options, Machine& machine) {
  if (!options.input) return {};
  if (*options.input == "-") return {read_file("/dev/stdin"), "<stdin>", machine};
  return {read_file(*options.input), options.input->string(), machine};
}

void run_without_window(const RunOptions& options, Session& session, InputScript& script) {
  Machine& machine = session.machine();
  const std::int32_t scripted = std::max(script.last_tick().value_or(0) - machine.tick(), 0) + 1;
  const std::int32_t ticks = std::min(options.ticks.value_or(scripted), max_ticks - machine.tick());
  choose_gpu(session, gpu_wish(options.compile));
  if (options.record || session.history() != nullptr || machine.gpu() != nullptr) {
    const Session::Feed feed = [&](bool /*jumped*/) { script.feed(machine); };
    play_headless(options, session, ticks, [&] { session.step(feed); });
    return;
  }
  // With nothing to keep in step, the machine's own loop is quicker.
  run_headless(machine, script,
               {.ticks = ticks,
                .print = options.print.value_or(Print::All),
                .hash = options.hash,
                .last_screen = options.screenshot.has_value()},
               print_result);
  if (options.screenshot) save_screenshot(machine, *options.screenshot);
}

void run_in_window(const RunOptions& options, Session& session, InputScript& script) {
  Machine& machine = session.machine();
  TransportOptions transport{.ticks = options.ticks, .before_tick = [&] { script.feed(machine); }};
  transport.save_test = [&](const Take& span) {
    return suite::add_recorded_test(span, machine.dt(), options.file, {options.compile, options.machine});
  };
  // A profile is of one program, and a pipe can be read only once.
  std::optional<Reloader> reloader;
  if (!options.profile && std::filesystem::is_regular_file(options.file)) {
    reloader.emplace(options.file, options.compile, session.build(),
                     [&machine, undo = session.history() != nullptr] {
                       if (undo) machine.cancel();
                     });
    transport.next_edit = [&] {
      std::optional<Edit> edit = reloader->take();
      if (edit && !edit->errors.empty()) print_note(edit->errors);
      return edit;
    };
  }
  play_in_window(options, session, {.transport = std::move(transport)});
}

}  // namespace

int run_command(const RunOptions& options) {
  if (options.profile && options.compile.backend == Backend::Interpreter) {
    throw Error("--profile measures compiled code; leave out --backend interp");
  }
  const Build build = build_program(options);
  if (build.program == nullptr) return 1;
  Machine machine(build.program, options.machine);
  InputScript script = read_script(options, machine);
  if (options.screenshot && machine.find_output("screen") == nullptr) {
    throw Error("--screenshot needs a picture, but the program has no `out screen`; std.draw makes one");
  }
  check_outputs(options);
  if (options.load) {
    for (const StateChange& change : store::load_snapshot(machine, *options.load))
      print_note((change.kind == StateChange::Kind::Reset ? "warning: " : "note: ") + change.message);
  }

  Session session(machine, build.source, options.load.has_value(),
                  {.history = options.history.value_or(!options.headless), .record = options.record});
  return play_and_finish(options, session, [&] {
    (options.headless ? run_without_window : run_in_window)(options, session, script);
    if (options.profile)
      replace_file(*options.profile, dynamic_cast<const ProfiledProgram&>(*build.program).report());
  });
}

}  // namespace toco::cli
