#include "player/playing.h"

#include <fmt/core.h>

#include <array>
#include <string_view>
#include <utility>

#include "player/console.h"
#include "player/interrupt.h"
#include "player/tick_progress.h"
#include "vm/std_ports.h"
#include "vm/store/snapshot.h"

namespace toco::player {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  std::string_view role;
  std::optional<fs::path> path;
};

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::is_other(a, ignored)) return false;
  return fs::equivalent(a, b, ignored) ||
         fs::absolute(a, ignored).lexically_normal() == fs::absolute(b, ignored).lexically_normal();
}

void check_writable(const fs::path& file) {
  std::error_code ignored;
  const auto refuse = [&](const std::string& cause) {
    return Error(fmt::format("cannot write '{}': {}", file.string(), cause));
  };
  if (file.has_parent_path() && !fs::is_directory(file.parent_path(), ignored))
    throw refuse(fmt::format("there is no folder '{}'", file.parent_path().string()));
  if (fs::is_directory(file, ignored)) throw refuse("it is a folder");
  if (file.extension() == ".toco" || file.extension() == ".tocodb")
    throw refuse("that is the name of a program");
}

}  // namespace

void want_outputs(Machine& machine, bool printed, bool screen) {
  for (const OutputSlot& output : machine.info().outputs) {
    machine.want(output, is_printed(output) ? printed : screen && output.name == "screen");
  }
}

void check_outputs(const RunOptions& options) {
  constexpr std::size_t written = 5;
  const std::array<NamedFile, 9> files{{{"--save", options.save},
                                        {"--record", options.record},
                                        {"--screenshot", options.screenshot},
                                        {"--wav", options.wav},
                                        {"--profile", options.profile},
                                        {"the command", options.file},
                                        {"--program", options.program},
                                        {"--input", options.input},
                                        {"--load", options.load}}};
  for (std::size_t i = 0; i < written; ++i) {
    const auto& [role, path] = files.at(i);
    if (!path) continue;
    for (const NamedFile& other : std::span(files).subspan(i + 1)) {
      if (!other.path || !is_same_file(*path, *other.path) || (role == "--save" && other.role == "--load"))
        continue;
      throw Error(fmt::format("{} would overwrite '{}', the file of {}; choose another name", role,
                              path->string(), other.role));
    }
    check_writable(*path);
  }
}

GpuWish gpu_wish(const RunOptions& options) { return {options.gpu_forced, print_warning}; }

DeviceOptions device_options(const RunOptions& options) {
  return {.live = !options.headless,
          .speakers = !options.network.is_on(),
          .wav = options.wav,
          .log = [](const LogEntry& entry) { print_note(to_string(entry)); },
          .warn = print_warning,
          .sync_test = options.sync_test};
}

void play_headless(const RunOptions& options, Session& session, std::int64_t ticks,
                   const std::function<void()>& step, bool ends_at_quit) {
  Machine& machine = session.machine();
  const Print print = options.print.value_or(options.at ? Print::Last : Print::All);
  const bool all = print == Print::All && !options.at;
  TickPrinter printer(machine, options.hash);
  want_outputs(machine, all, false);
  // Any tick of a program that can quit may be its last. A replay ends where its recording does.
  const OutputSlot* window = ends_at_quit ? window_requests.in(machine.info()) : nullptr;
  TickProgress progress(options, ticks);
  for (bool first = true; ticks > 0; --ticks, first = false) {
    if (window != nullptr ? first : ticks == 1) {
      want_outputs(machine, print != Print::None, options.screenshot.has_value());
      if (window != nullptr) machine.want(*window, true);
    }
    step();
    if (window != nullptr && asks_to_quit(machine, *window)) ticks = 1;
    if (all || (ticks == 1 && print != Print::None)) print_result(printer.line());
    if (session.recording_failed()) session.finish_recording();
    progress.pass(1);
  }
  if (options.screenshot) save_screenshot(machine, *options.screenshot);
}

void play_in_window(const RunOptions& options, Session& session, PlayOptions play_options) {
  Machine& machine = session.machine();
  const Print print = options.print.value_or(options.hash ? Print::All : Print::None);
  want_outputs(machine, print != Print::None, true);
  TickPrinter printer(machine, options.hash);
  std::string last_line;
  play_options.title = options.name();
  play_options.screenshot = options.screenshot;
  play_options.frame_rate = options.frame_rate;
  play_options.gpu = gpu_wish(options);
  play_options.interrupted = interrupted;
  play_options.transport.report = print_note;
  play_options.transport.quick_save = fs::path(options.file).replace_extension(".quicksave");
  play_options.transport.after_tick = [&] {
    if (print == Print::Last) last_line = printer.line();
    if (print != Print::All) return;
    print_result(printer.line());
    flush_results();
  };
  play(session, play_options);
  print_result(last_line);
}

int play_and_finish(const RunOptions& options, Session& session, const std::function<void()>& play) {
  Streamer::shared().set_warn(print_warning);
  Streamer::shared().set_budget(options.asset_budget);
  const Interruptible interruptible(session.machine());
  try {
    play();
  } catch (const Cancelled&) {
    print_note(fmt::format("Stopped on tick {}{}", session.machine().tick(),
                           options.save ? ", so no snapshot was saved" : ""));
    session.finish_recording();
    session.finish_devices();
    return 1;
  } catch (const OutputClosed&) {
    session.finish_recording();
    if (!options.screenshot && !options.wav && !options.profile && !options.save && !options.record) throw;
    throw Error(fmt::format("standard output was closed before the {} was taken; add --print none",
                            options.screenshot ? "screenshot"
                            : options.profile  ? "profile"
                            : options.save     ? "snapshot"
                            : options.wav      ? "whole sound"
                                               : "whole recording"));
  }
  if (options.save) store::save_snapshot(session.machine(), *options.save);
  session.finish_recording();
  session.finish_devices();
  return 0;
}

}  // namespace toco::player
