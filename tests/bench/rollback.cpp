// Measures a frame of the shooter that rolls back eight ticks. docs/network.md gives the method.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <string_view>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/game.h"
#include "runtime/rollback/predictor.h"
#include "vm/state_hash.h"

namespace toco::rollback {
namespace {

constexpr std::int32_t depth = 8;
constexpr std::int32_t frames = 300;
/// Enough for the pilot to play all the waves.
constexpr std::int32_t searched_ticks = 10'000;
constexpr double frame_milliseconds = 1000.0 / 60;
const MachineOptions one_thread{.threads = 1};

std::shared_ptr<Program> shooter() {
  Diagnostics diagnostics;
  const Project project = load_project(TOCO_SOURCE_DIR "/examples/shooter.toco", diagnostics);
  auto program = compile(project, {.backend = Backend::Cpu}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  return program;
}

std::int32_t alive(const Machine& machine) {
  return from_word<std::int32_t>(*machine.read(*machine.find_output("live")));
}

/// Two seats, of which the second has its mouse at `x`.
TickInputs inputs_with(const Ports& ports, float x) {
  const auto turn = std::make_shared<Turn>(Turn{true, ports.players().nobody()->values});
  const auto other = std::make_shared<Turn>(*turn);
  const auto channels = ports.players().channels();
  const auto mouse = std::ranges::find(channels, "input.pointers", &Channel::name);
  other->values.at(mouse - channels.begin()) = pack(*mouse->type, std::array{to_word(x), Word{0}}.data());
  return {{turn, other, ports.host().nobody()}};
}

/// Behind the title the game's own pilot plays. This is the tick on which it meets the largest crowd.
std::int32_t busiest_tick(const std::shared_ptr<Program>& program, const Ports& ports) {
  Machine machine(program, one_thread);
  for (const OutputSlot& output : machine.info().outputs) machine.want(output, output.name == "live");
  std::vector<std::int32_t> crowds;
  while (machine.tick() < searched_ticks) {
    ports.give(machine, inputs_with(ports, 0));
    machine.step();
    crowds.push_back(alive(machine));
  }
  return static_cast<std::int32_t>(std::ranges::max_element(crowds) - crowds.begin());
}

void print_row(std::string_view name, std::vector<double> times) {
  std::ranges::sort(times);
  fmt::print("{:10} {:8.2f} {:8.2f} {:8.2f} {:8.1f}  {}\n", name, times[frames / 2], times[frames * 99 / 100],
             times.back(), frame_milliseconds, times.back() <= frame_milliseconds ? "met" : "MISSED");
}

int measure() {
  const std::shared_ptr<Program> program = shooter();
  const Ports ports(program);
  Machine confirmed(program, one_thread);
  confirmed.want(*confirmed.find_output("screen"), false);
  const std::int32_t busiest = busiest_tick(program, ports);
  do {
    ports.give(confirmed, inputs_with(ports, 0));
    confirmed.step();
  } while (confirmed.tick() < busiest - frames / 2);

  Predictor predictor(program, one_thread);
  predictor.restart(confirmed);
  Game game(predictor.machine());
  const auto stepper = [&](const std::function<void()>& step, bool last) {
    game.run(1, {1280, 720}, last, [&](const auto& /*feed*/) { step(); });
  };
  for (std::int32_t k = 0; k < depth; ++k) predictor.revise(confirmed.tick() + k, inputs_with(ports, 0));
  predictor.run(confirmed.tick(), stepper);

  StateHasher hasher(confirmed);
  std::vector<double> times;
  std::vector<double> processor_times;
  std::int32_t fewest = alive(confirmed);
  std::int32_t most = fewest;
  for (std::int32_t frame = 1; frame <= frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t processor_start = std::clock();
    const TickInputs news = inputs_with(ports, static_cast<float>(frame));
    for (std::int32_t k = 0; k <= depth; ++k) predictor.revise(confirmed.tick() + k, news);
    ports.give(confirmed, news);
    confirmed.step();
    static_cast<void>(hasher.hash());
    predictor.run(confirmed.tick(), stepper);
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    processor_times.push_back(static_cast<double>(std::clock() - processor_start) * 1000 / CLOCKS_PER_SEC);
    fewest = std::min(fewest, alive(confirmed));
    most = std::max(most, alive(confirmed));
  }
  for (std::int32_t k = 0; k < depth; ++k) {
    ports.give(confirmed, inputs_with(ports, frames));
    confirmed.step();
  }
  if (predictor.figures().rollbacks != frames || predictor.figures().deepest != depth ||
      StateHasher(predictor.machine()).hash() != hasher.hash())
    throw Error("the frames did not roll back to the right state");

  fmt::print(
      "The shooter around its busiest tick, {}, with {} to {} enemies and bullets, on one thread.\n"
      "Each of {} frames confirms a tick, rolls back {} ticks, runs them again, and runs a new one with its\n"
      "picture.\n",
      busiest, fewest, most, frames, depth);
  fmt::print("{:10} {:>8} {:>8} {:>8} {:>8}\n", "ms", "median", "99%", "longest", "target");
  print_row("real time", times);
  print_row("processor", processor_times);
  return 0;
}

}  // namespace
}  // namespace toco::rollback

int main() {
  try {
    return toco::rollback::measure();
  } catch (const toco::Error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
