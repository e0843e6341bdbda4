// Measures what history costs, beside its targets. docs/history.md gives the method.
#include "vm/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "tests/bench/measure.h"
#include "vm/json.h"
#include "vm/read_value.h"
#include "vm/state_hash.h"
#include "vm/text_file.h"

namespace toco {
namespace {

constexpr std::int32_t ten_seconds = 600;
const MachineOptions one_thread{.threads = 1};

std::shared_ptr<Program> build(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(TOCO_SOURCE_DIR) / file;
  Diagnostics diagnostics;
  const Project project = load_source(read_file(path), diagnostics, path);
  auto program = compile(project, {.backend = Backend::Cpu}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  return program;
}

template <class Work>
double seconds_for(Work work) {
  return milliseconds_for(work) / 1000;
}

template <class Runner>
double run_ticks(Runner& runner, std::int32_t ticks) {
  return seconds_for([&] {
    for (std::int32_t k = 0; k < ticks; ++k) runner.step();
  });
}

void report(std::string_view what, double figure, std::string_view unit, double most = 0) {
  fmt::print("{:<58}{:>10.3g} {:<4}", what, figure, unit);
  if (most != 0) fmt::print("target {:<6.3g}{}", most, figure <= most ? "met" : "MISSED");
  fmt::print("\n");
  std::fflush(stdout);
}

void require_equal(const Machine& a, const Machine& b) {
  if (StateHasher(a).hash() != StateHasher(b).hash()) throw Error("history has changed a result");
}

void bench_workload(const std::string& name) {
  const std::shared_ptr<Program> program = build("tests/bench/workloads/" + name + ".toco");
  Machine plain(program, one_thread);
  Machine machine(program, one_thread);
  run_ticks(plain, 10);
  run_ticks(machine, 10);
  History history(machine);

  // Short turns give both runs the same share of whatever else the processor is doing.
  double without = 0;
  double with = 0;
  for (std::int32_t turn = 1; without < 4;) {
    const double taken = run_ticks(plain, turn);
    without += taken;
    with += run_ticks(history, turn);
    if (taken < 0.02) turn *= 2;
  }
  require_equal(plain, machine);
  const double tick = without / (plain.tick() - 10);
  report(name + ": a tick without history", tick * 1e6, "us");
  report(name + ": history adds", (with / without - 1) * 100, "%", 10);

  // A seek leaves keyframes behind, so each is into ticks that no other has been through.
  std::mt19937 random(name.size());  // NOLINT(cert-msc51-cpp): the runs should be alike.
  double slowest = 0;
  for (int sample = 0; sample < 12; ++sample) {
    run_ticks(history, ten_seconds + static_cast<std::int32_t>(
                                         std::uniform_real_distribution(0.0, 0.3)(random) / tick));
    const std::int32_t target = history.end() - std::uniform_int_distribution(1, ten_seconds)(random);
    slowest = std::max(slowest, seconds_for([&] { history.seek(target); }));
    history.seek(history.end());
  }
  report(name + ": slowest seek into the last ten seconds", slowest, "s", 0.5);
}

void bench_keyframe() {
  Machine machine(build("tests/bench/workloads/sparse.toco"), one_thread);
  machine.step();
  const Array& world = *as_array(*machine.read(machine.info().states.at(0)));
  std::vector<std::byte> copy(world.length * world.layout->item_bytes);
  std::vector<double> copy_times;
  for (int sample = 0; sample < 9; ++sample)
    copy_times.push_back(seconds_for([&] { std::memcpy(copy.data(), world.column(0), copy.size()); }));
  if (std::memcmp(copy.data(), world.column(0), copy.size()) != 0) throw Error("the copy differs");

  std::vector<double> times;
  std::vector<double> sizes;
  for (int sample = 0; sample < 9; ++sample) {
    History history(machine);
    const std::size_t before = history.bytes();
    history.step();
    times.push_back(seconds_for([&] { history.keep_keyframe(); }));
    sizes.push_back(static_cast<double>(history.bytes() - before));
  }
  report("sparse: copying its state", median(copy_times) * 1e3, "ms");
  report("sparse: a keyframe after one tick, of that copy's time", median(times) / median(copy_times) * 100,
         "%", 10);
  report("sparse: a keyframe after one tick, of that copy's bytes",
         median(sizes) / static_cast<double>(copy.size()) * 100, "%", 10);
}

/// A restless player: other keys every tenth tick, and a pointer that never stands still.
void play_pong(Machine& machine) {
  const auto give = [&](std::string_view name, const std::string& json) {
    const InputSlot* input = machine.find_input(name);
    if (input == nullptr) throw Error(fmt::format("Pong has no input `{}`", name));
    machine.set_input(*input, read_value(parse_json(json), *input->type, machine.heap(), name));
  };
  constexpr std::array keys{R"([["w"]])", R"([["s"]])", R"([["space"]])", "[[]]", R"([["s", "space"]])"};
  const std::int32_t tick = machine.tick();
  if (tick % 10 == 0) give("input.keys", keys.at(tick / 10 * 7 % 11 % keys.size()));
  give("input.pointers", fmt::format(R"([{{"x": {}, "y": {}}}])", tick % 1280, tick % 720));
}

void bench_pong() {
  constexpr std::int32_t hour = 216000;
  const std::shared_ptr<Program> program = build("examples/pong.toco");
  Machine plain(program, one_thread);
  Machine machine(program, one_thread);
  History history(machine);
  double without = 0;
  double with = 0;
  while (machine.tick() < hour) {
    play_pong(plain);
    without += run_ticks(plain, 1);
    play_pong(machine);
    with += run_ticks(history, 1);
  }
  require_equal(plain, machine);
  report("pong: a tick without history", without / hour * 1e6, "us");
  report("pong: history adds to a tick", (with - without) / hour * 1e6, "us", 2);
  report("pong: an hour takes", static_cast<double>(history.bytes()) / 1e6, "MB", 20);

  // The step is prime, so that these fall all over the gaps between keyframes.
  double slowest = 0;
  for (std::int32_t tick = hour - 1; tick >= 0; tick -= 211)
    slowest = std::max(slowest, seconds_for([&] { history.seek(tick); }));
  report("pong: slowest seek in that hour", slowest * 1e3, "ms", 1000.0 / 60);
}

}  // namespace
}  // namespace toco

int main() {
  try {
    toco::bench_pong();
    toco::bench_keyframe();
    toco::bench_workload("sparse");
    toco::bench_workload("particles");
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 1;
  }
}
