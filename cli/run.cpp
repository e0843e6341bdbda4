#include "cli/compiling.h"
#include "cli/reloader.h"
#include "cli/sharing.h"
#include "compiler/build/image.h"
#include "compiler/graph/project_file.h"
#include "compiler/text/load.h"
#include "player/console.h"
#include "player/live.h"
#include "runtime/compute/choice.h"
#include "suite/spans.h"
#include "vm/text_file.h"

namespace toco::cli {
namespace {

/// Its program is null if that is faulty. For a network game, it sets the hash in the options.
Build build_program(RunOptions& options, const CompileOptions& how, bool is_served) {
  Diagnostics diagnostics;
  const Project project = load_project(options.file, diagnostics);
  const auto build = [&](const Project& part, Diagnostics& found) {
    Build made{destroyed_in_background(options.profile ? compile_with_probes(part, how, found)
                                                       : compile(part, how, found))};
    if (made.program && (options.record || !options.headless || options.network.is_on() || is_served))
      made.source = program_value(part);
    if (made.program && options.network.is_on()) options.network.program_hash = build::program_hash(part);
    return made;
  };
  const Edit edit = build_to_run(options.file, project, std::move(diagnostics), build);
  print_note(edit.errors);
  return edit.build;
}

/// Lets a window save tests and take edits in.
void add_tools(const RunOptions& options, const CompileOptions& how, Session& session,
               TransportOptions& transport) {
  Machine& machine = session.machine();
  transport.save_test = [&](const Take& span) {
    return suite::add_recorded_test(span, machine.dt(), options.file, {how, options.machine});
  };
  // A profile is of one program, and a pipe can be read only once.
  if (options.profile || !std::filesystem::is_regular_file(options.file)) return;
  const auto stuck = [&machine, undo = session.history() != nullptr] {
    if (undo) machine.cancel();
  };
  transport.next_edit = [reloader = std::make_shared<Reloader>(options.file, how, session.build(), stuck)] {
    std::optional<Edit> edit = reloader->take();
    if (edit && !edit->errors.empty()) print_note(edit->errors);
    return edit;
  };
}

int run_file(RunOptions options, CompileOptions how, const Serving& serving) {
  if (options.profile && how.backend == Backend::Interpreter)
    throw Error("--profile measures compiled code; leave out --backend interp");
  options.gpu_forced = how.backend == Backend::Gpu;
  check_network_options(options);
  how.gpu = may_have_gpu() && !options.network.is_on();
  const Build build = build_program(options, how, serving.address.has_value());
  if (build.program == nullptr) return 1;
  LiveHooks hooks;
  serve_run(serving, options, hooks);
  hooks.before_window = [&](Session& session, TransportOptions& transport) {
    add_tools(options, how, session, transport);
  };
  hooks.after_ticks = [&] {
    if (options.profile)
      replace_file(*options.profile, dynamic_cast<const ProfiledProgram&>(*build.program).report());
  };
  return run_live(options, build, hooks);
}

}  // namespace

Command run_command() {
  const auto given = std::make_shared<RunOptions>();
  const auto how = std::make_shared<CompileOptions>();
  const auto serving = std::make_shared<Serving>();
  const Options own{program_operand(given->file),
                    path_option("--profile", "F.json", given->profile,
                                "Save each kernel's time and each region's activity")};
  return {
      "run",
      "Run a program, in a window or headless",
      live_options(*given) + play_options(*given) + serving_options(*serving) + compile_options(*how) + own,
      {{"toco run game.toco", "Play in a window; each saved edit takes over"},
       {"toco run game.toco --record play.tocorec", "Record the play, for `toco replay` and `toco test`"},
       {"toco run game.toco --host 7777", "Wait for a second player, who adds --join 127.0.0.1:7777"},
       {"toco run game.toco --headless --ticks 60 --screenshot shot.png",
        "Print a second's outputs, and save its last picture"}},
      [given, how, serving] { return run_file(*given, *how, *serving); }};
}

}  // namespace toco::cli
