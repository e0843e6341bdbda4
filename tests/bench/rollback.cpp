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
#include "vm/input_script.h"
#include "vm/state_hash.h"
#include "vm/text_file.h"

namespace toco::rollback {
namespace {

constexpr std::int32_t depth = 8;
constexpr std::int32_t frames = 300;
/// The ticks until the swarm has unfolded.
constexpr std::int32_t opening = 105;
constexpr std::int32_t searched_ticks = 1200;
constexpr std::int32_t least_crowd = 20'000;
constexpr double frame_milliseconds = 1000.0 / 60;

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

/// Chooses the last wave, and lets the game's own pilot fly both ships. Gives the crowd on each tick.
std::vector<std::int32_t> play(Machine& machine, const Ports& ports, std::int32_t ticks) {
  // As in a window, only the predicted machine is seen and heard.
  for (const char* output : {"screen", "sound"}) machine.want(*machine.find_output(output), false);
  InputScript menu(read_file(TOCO_SOURCE_DIR "/tests/bench/library_workloads/shooter.jsonl"), "keys",
                   machine);
  std::vector<std::int32_t> crowds;
  while (machine.tick() < ticks) {
    ports.give(machine, inputs_with(ports, 0));
    menu.feed(machine);
    machine.step();
    crowds.push_back(alive(machine));
  }
  return crowds;
}

std::int32_t busiest_tick(const std::shared_ptr<Program>& program, const Ports& ports) {
  Machine machine(program, {.threads = 1});
  const std::vector<std::int32_t> crowds = play(machine, ports, searched_ticks);
  const auto largest = std::ranges::max_element(crowds);
  if (*largest < least_crowd) throw Error("the shooter never came to a heavy scene");
  return static_cast<std::int32_t>(largest - crowds.begin());
}

/// The milliseconds of each frame, and the crowd after it.
struct Frames {
  std::vector<double> real;
  std::vector<double> processor;
  std::vector<std::int32_t> crowds;
};

Frames roll_back(const std::shared_ptr<Program>& program, const Ports& ports, std::int32_t first,
                 int threads) {
  Machine confirmed(program, {.threads = threads});
  play(confirmed, ports, first);
  Predictor predictor(program, {.threads = threads});
  predictor.restart(confirmed);
  Game game(predictor.machine());
  const auto stepper = [&](const std::function<void()>& step, bool last) {
    game.run(1, {1280, 720}, last, [&](const auto& /*feed*/) { step(); });
  };
  for (std::int32_t k = 0; k < depth; ++k) predictor.revise(confirmed.tick() + k, inputs_with(ports, 0));
  predictor.run(confirmed.tick(), stepper);

  StateHasher hasher(confirmed);
  Frames made;
  for (std::int32_t frame = 1; frame <= frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t processor_start = std::clock();
    const TickInputs news = inputs_with(ports, static_cast<float>(frame));
    for (std::int32_t k = 0; k <= depth; ++k) predictor.revise(confirmed.tick() + k, news);
    ports.give(confirmed, news);
    confirmed.step();
    static_cast<void>(hasher.hash());
    predictor.run(confirmed.tick(), stepper);
    made.real.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    made.processor.push_back(static_cast<double>(std::clock() - processor_start) * 1000 / CLOCKS_PER_SEC);
    made.crowds.push_back(alive(confirmed));
  }
  for (std::int32_t k = 0; k < depth; ++k) {
    ports.give(confirmed, inputs_with(ports, frames));
    confirmed.step();
  }
  if (predictor.figures().rollbacks != frames || predictor.figures().deepest != depth ||
      StateHasher(predictor.machine()).hash() != hasher.hash())
    throw Error("the frames did not roll back to the right state");
  return made;
}

void print_row(std::string_view name, std::vector<double> times) {
  std::ranges::sort(times);
  fmt::print("{:28} {:8.2f} {:8.2f} {:8.2f} {:>6} of {}\n", name, times[frames / 2], times[frames * 99 / 100],
             times.back(), std::ranges::lower_bound(times, frame_milliseconds) - times.begin(), frames);
}

int measure() {
  const std::shared_ptr<Program> program = shooter();
  const Ports ports(program);
  const std::int32_t busiest = busiest_tick(program, ports);
  const std::int32_t first = std::max(busiest - frames / 2, opening);
  const Frames alone = roll_back(program, ports, first, 1);
  const Frames shared = roll_back(program, ports, first, 0);
  fmt::print(
      "The shooter around its busiest tick, {}, with {} to {} enemies and bullets. Each frame confirms a "
      "tick,\n"
      "rolls back {} ticks, runs them again, and runs a new one with its picture.\n",
      busiest, std::ranges::min(alone.crowds), std::ranges::max(alone.crowds), depth);
  fmt::print("{:28} {:>8} {:>8} {:>8} within {:.1f}\n", "ms", "median", "99%", "longest", frame_milliseconds);
  print_row("all threads, as in a game", shared.real);
  print_row("one thread", alone.real);
  print_row("one thread, processor time", alone.processor);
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
