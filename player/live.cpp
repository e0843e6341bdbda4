#include "player/live.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "player/console.h"
#include "player/network_play.h"
#include "player/playing.h"
#include "player/tick_progress.h"
#include "runtime/input/controls_device.h"
#include "runtime/input/profile.h"
#include "vm/std_ports.h"
#include "vm/store/snapshot.h"
#include "vm/text_file.h"
#include "vm/tick_rate.h"

namespace toco::player {
namespace {

InputScript read_script(const RunOptions& options, Machine& machine) {
  if (!options.input) return {};
  if (*options.input == "-") return {read_file("/dev/stdin"), "<stdin>", machine};
  return {read_file(*options.input), options.input->string(), machine};
}

/// Whether a headless run has a use for the devices of std.window or std.actions.
bool has_input_ports(const RunOptions& options, const ProgramInfo& program) {
  return options.controls || window_requests.in(program) != nullptr ||
         control_requests.in(program) != nullptr;
}

/// A headless run is the same for every user, unless it is given a folder.
void attach_controls(const RunOptions& options, Session& session, std::function<int()> seat) {
  const std::filesystem::path usual = options.headless ? "" : profiles_folder(options.name());
  session.attach(controls_device(options.controls.value_or(usual), print_warning, std::move(seat)));
}

DeviceOptions devices_with_files(const RunOptions& options) {
  if (std::error_code ignored;
      options.project_folder && !std::filesystem::is_directory(*options.project_folder, ignored))
    throw Error(
        fmt::format("--project-folder names '{}', which is no folder", options.project_folder->string()));
  DeviceOptions devices = device_options(options);
  devices.files = {.project = options.project_folder.value_or(default_access(options.file).project),
                   .saves = options.save_folder.value_or(default_save_folder(options.name())),
                   .allowed = options.allowed,
                   .carried = options.project_folder ? nullptr : options.carried};
  return devices;
}

void run_without_window(const RunOptions& options, Session& session, InputScript& script, bool has_devices) {
  Machine& machine = session.machine();
  const std::int32_t scripted = std::max(script.last_tick().value_or(0) - machine.tick(), 0) + 1;
  const std::int32_t ticks = std::min(options.ticks.value_or(scripted), max_ticks - machine.tick());
  choose_gpu(session, gpu_wish(options));
  if (has_devices || has_input_ports(options, machine.info()) || options.record ||
      session.history() != nullptr || machine.gpu() != nullptr) {
    const Session::Feed feed = [&](bool /*jumped*/) { script.feed(machine); };
    play_headless(options, session, ticks, [&] { session.step(feed); }, true);
    return;
  }
  // With nothing to keep in step, the machine's own loop is quicker.
  std::int32_t left = ticks;
  for (TickProgress progress(options, ticks); progress.is_shown() && progress.stride() < left;) {
    run_headless(machine, script, {.ticks = progress.stride(), .print = Print::None}, print_result);
    left -= progress.stride();
    progress.pass(progress.stride());
  }
  run_headless(machine, script,
               {.ticks = left,
                .print = options.print.value_or(Print::All),
                .hash = options.hash,
                .last_screen = options.screenshot.has_value()},
               print_result);
  if (options.screenshot) save_screenshot(machine, *options.screenshot);
}

void run_in_window(const RunOptions& options, Session& session, InputScript& script, const LiveHooks& hooks) {
  TransportOptions transport{.ticks = options.ticks, .before_tick = [&] { script.feed(session.machine()); }};
  if (hooks.before_window) hooks.before_window(session, transport);
  play_in_window(options, session, {.transport = std::move(transport)});
}

}  // namespace

int run_live(const RunOptions& options, const Build& build, const LiveHooks& hooks) {
  check_network_options(options);
  const bool together = options.network.is_on();
  MachineOptions machine_options = options.machine;
  machine_options.dt = tick_length(build.program->info(), options.tick_rate);
  Machine machine(build.program, machine_options);
  InputScript script = read_script(options, machine);
  if (options.screenshot && machine.find_output("screen") == nullptr) {
    throw Error("--screenshot needs a picture, but the program has no `out screen`; std.draw makes one");
  }
  check_outputs(options);
  if (options.load) {
    for (const StateChange& change : store::load_snapshot(machine, *options.load))
      print_note((change.kind == StateChange::Kind::Reset ? "warning: " : "note: ") + change.message);
    if (machine.dt() != machine_options.dt)
      print_note(
          fmt::format("note: the snapshot goes on at its own {:.0f} ticks a second", 1 / machine.dt()));
  }

  Session session(
      machine, build.source, options.load.has_value(),
      {.history = options.history.value_or(!options.headless && !together), .record = options.record});
  std::unique_ptr<rollback::Peer> peer;
  attach_controls(options, session, together ? [&] { return peer->seat(); } : std::function<int()>());
  const DeviceOptions devices = devices_with_files(options);
  attach_devices(session, devices);
  if (hooks.device) session.attach(hooks.device(session));
  if (together) peer = make_peer(options, session);
  return play_and_finish(options, session, [&] {
    if (together) {
      peer->script = std::move(script);
      play_together(options, *peer, hooks);
    } else if (options.headless) {
      run_without_window(options, session, script, hooks.device || needs_devices(machine.info(), devices));
    } else {
      run_in_window(options, session, script, hooks);
    }
    if (hooks.after_ticks) hooks.after_ticks();
  });
}

}  // namespace toco::player
