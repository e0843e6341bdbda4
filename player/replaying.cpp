#include "player/replaying.h"

#include <fmt/format.h>

#include <set>

#include "player/console.h"
#include "player/playing.h"

namespace toco::player {
namespace {

/// The last take that played the tick.
std::size_t take_with(const Recording& recording, std::int32_t tick) {
  for (std::size_t i = recording.takes.size(); i-- > 0;) {
    if (tick >= recording.takes[i].first && tick < recording.takes[i].end) return i;
  }
  constexpr std::size_t most_named = 8;
  std::vector<std::string> spans;
  for (const Take& take : recording.takes) {
    if (take.first == take.end || spans.size() > most_named) continue;
    spans.push_back(spans.size() < most_named ? fmt::format("{} to {}", take.first, take.end - 1)
                                              : "and more");
  }
  throw Error(fmt::format("the recording has no tick {}; it holds {}{}", tick,
                          spans.empty() ? "none" : "ticks ", fmt::join(spans, ", ")));
}

/// How many ticks lead up to `--at`, with that one. A headless replay needs only the take that has it.
std::int64_t ticks_through(Recording& recording, std::int32_t tick, bool headless) {
  std::vector<Take>& takes = recording.takes;
  const auto take = takes.begin() + static_cast<std::ptrdiff_t>(take_with(recording, tick));
  std::int64_t ticks = tick - take->first + 1;
  if (headless) {
    takes.erase(takes.begin(), take);
  } else {
    for (const Take& earlier : std::span(takes.begin(), take)) ticks += earlier.end - earlier.first;
  }
  return ticks;
}

int replay(const RunOptions& options, Recording recording, const Replay::Programs& programs) {
  const std::int64_t through = options.at ? ticks_through(recording, *options.at, options.headless) : 0;
  MachineOptions machine_options = options.machine;
  machine_options.dt = recording.dt;
  const Build first = programs(recording.takes.front().program);
  Machine machine(first.program, machine_options);
  Session session(machine, first.source, false, {.history = !options.headless});
  std::set<std::string> warned;
  Replay replay(std::move(recording), programs, [&](const std::string& message) {
    if (warned.insert(message).second) print_warning(message);
  });
  if (replay.ticks_left() == 0 && (!options.headless || options.save || options.screenshot))
    throw Error(fmt::format("the recording '{}' holds no ticks", options.file.string()));

  return play_and_finish(options, session, [&] {
    // A window brings its own device, but the ticks before `--at` run before there is one.
    if (options.headless || through > 1) choose_gpu(session, gpu_wish(options));
    if (options.headless) {
      attach_devices(session, device_options(options));
      play_headless(options, session, options.at ? through : replay.ticks_left(),
                    [&] { replay.step(session); });
      return;
    }
    for (const OutputSlot& output : machine.info().outputs) machine.want(output, false);
    for (std::int64_t left = through; left > 1; --left) replay.step(session);
    // The ticks before `--at` are not heard.
    attach_devices(session, device_options(options));
    play_in_window(options, session, {.paused = options.at.has_value(), .transport = {.replay = &replay}});
  });
}

}  // namespace

int run_replay(const RunOptions& options, Recording recording, const Replay::Programs& programs) {
  check_outputs(options);
  try {
    return replay(options, std::move(recording), programs);
  } catch (const store::Damaged& error) {
    throw Error(fmt::format("cannot replay '{}': {}", options.file.string(), error.what()));
  }
}

}  // namespace toco::player
