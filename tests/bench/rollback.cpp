// Measures a frame of the shooter that rolls back eight ticks. docs/network.md gives the method.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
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
constexpr std::int32_t crowd = 20'000;
constexpr std::int32_t frames = 300;
constexpr std::int32_t longest_wait = 20'000;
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

int measure() {
  const std::shared_ptr<Program> program = shooter();
  const Ports ports(program);
  // Behind the title the game's own pilot plays, on to the last wave.
  Machine confirmed(program, one_thread);
  confirmed.want(*confirmed.find_output("screen"), false);
  do {
    if (confirmed.tick() == longest_wait) throw Error("the shooter never came to a heavy scene");
    ports.give(confirmed, inputs_with(ports, 0));
    confirmed.step();
  } while (alive(confirmed) < crowd);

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
  std::int32_t fewest = alive(confirmed);
  std::int32_t most = fewest;
  for (std::int32_t frame = 1; frame <= frames; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    const TickInputs news = inputs_with(ports, static_cast<float>(frame));
    for (std::int32_t k = 0; k <= depth; ++k) predictor.revise(confirmed.tick() + k, news);
    ports.give(confirmed, news);
    confirmed.step();
    static_cast<void>(hasher.hash());
    predictor.run(confirmed.tick(), stepper);
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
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

  std::ranges::sort(times);
  fmt::print(
      "The shooter with {} to {} enemies and bullets, on one thread. Each of {} frames confirms a tick,\n"
      "rolls back {} ticks, runs them again, and runs a new one with its picture.\n",
      fewest, most, frames, depth);
  fmt::print("median {:.2f} ms, 99th percentile {:.2f} ms, longest {:.2f} ms; target {:.1f} ms {}\n",
             times[frames / 2], times[frames * 99 / 100], times.back(), frame_milliseconds,
             times.back() <= frame_milliseconds ? "met" : "MISSED");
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
