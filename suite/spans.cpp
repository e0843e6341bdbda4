#include "suite/spans.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "compiler/assets/shelf.h"
#include "compiler/build/make_folder.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/assets/luggage.h"
#include "suite/files.h"
#include "vm/store/recording_inputs.h"
#include "vm/store/snapshot.h"

namespace toco::suite {
namespace {

namespace fs = std::filesystem;

using Hook = std::function<void(const Machine&)>;

bool is_change(const RecordedEvent& event) { return event.kind == RecordedEvent::Kind::Program; }

/// Runs a take to its tick `end`, with no outputs. `before` sees each tick ahead of its inputs, and `fed`
/// after.
std::unique_ptr<Machine> run_take(const Take& take, float dt, std::int32_t end, const Engine& engine,
                                  const Hook& before = {}, const Hook& fed = {}) {
  MachineOptions options = engine.machine;
  options.dt = dt;
  auto machine = std::make_unique<Machine>(build_held(take.program, end - take.first, engine), options);
  const Interrupter::Scope scope(engine.interrupter, *machine);
  machine->mute(true);
  if (take.snapshot.kind() != store::Kind::None) store::restore_snapshot(*machine, take.snapshot);
  InputFeeder feeder(take);
  auto event = take.events.begin();
  for (std::int32_t tick = take.first; tick < end; ++tick) {
    for (; event != take.events.end() && event->tick == tick; ++event) {
      if (is_change(*event)) machine->change_program(build_held(event->value, end - tick, engine));
    }
    if (before) before(*machine);
    feeder.feed(*machine);
    if (fed) fed(*machine);
    machine->step();
  }
  return machine;
}

const Take& take_with(const Recording& recording, std::optional<std::int32_t> from,
                      std::optional<std::int32_t> to) {
  std::vector<std::string> spans;
  const Take* found = nullptr;
  for (const Take& take : recording.takes) {
    if (take.first == take.end) continue;
    const auto has = [&](std::optional<std::int32_t> tick) {
      return !tick || (*tick >= take.first && *tick < take.end);
    };
    if (has(from) && has(to)) found = &take;
    spans.push_back(fmt::format("{} to {}", take.first, take.end - 1));
  }
  if (found != nullptr) return *found;
  if (spans.empty()) throw Error("the recording has no ticks");
  throw Error(
      fmt::format("the recording does not have that span; it has the ticks {}", fmt::join(spans, ", then ")));
}

fs::path free_file(const fs::path& program, const std::string& name) {
  const auto file_for = [&](const std::string& test) {
    return tests_folder(program) / (file_stem(test) + std::string(recording_extension));
  };
  std::error_code ignored;
  if (!name.empty() && fs::exists(file_for(name), ignored)) {
    throw Error(fmt::format("there is a test '{}' already; choose another name, or remove it",
                            file_for(name).string()));
  }
  if (!name.empty()) return file_for(name);
  int number = 1;
  while (fs::exists(file_for(fmt::format("play-{}", number)), ignored)) ++number;
  return file_for(fmt::format("play-{}", number));
}

}  // namespace

std::shared_ptr<Program> build_held(const store::Value& program, std::int64_t ticks, const Engine& engine) {
  Diagnostics diagnostics;
  Project project = load_value(program, diagnostics, "<recorded program>");
  project.shelf = engine.shelf;
  if (has_errors(diagnostics)) throw PlacedError(render(project, diagnostics));
  return engine.build(project, ticks);
}

void write_test(const fs::path& file, const Take& span, const Machine& machine) {
  Take lean = span;
  lean.program = Luggage::without(span.program);
  const Take ending{
      .program = lean.program, .snapshot = store::take_snapshot(machine), .first = span.end, .end = span.end};
  make_folder_for(file);
  write_recording(file, {machine.dt(), {lean, ending}});
}

fs::path add_recorded_test(const Take& span, float dt, const fs::path& program, const Engine& engine,
                           const std::string& name) {
  if (span.end <= span.first) throw Error("a test needs at least one tick of play");
  if (std::ranges::any_of(span.events, is_change))
    throw Error("the program changes in this span, and a test has one program");
  const std::unique_ptr<Machine> machine =
      run_take(span, dt, span.end, engine.with(std::make_shared<Shelf>(program)));
  fs::path file = free_file(program, name);
  write_test(file, span, *machine);
  return file;
}

Take cut_span(const Recording& recording, std::optional<std::int32_t> from, std::optional<std::int32_t> to,
              const Engine& engine) {
  if (from && to && *from > *to) throw Error(fmt::format("the span from tick {} to {} is empty", *from, *to));
  const Take& take = take_with(recording, from, to);
  Take span{.program = take.program, .first = from.value_or(take.first), .end = to ? *to + 1 : take.end};
  for (const RecordedEvent& event : take.events) {
    if (!is_change(event) || event.tick >= span.end) continue;
    if (from && event.tick > *from) {
      throw Error(
          fmt::format("the program changes on tick {0}, and a test has one program; "
                      "end the span before that, or start it at tick {0}",
                      event.tick));
    }
    span.program = event.value;
    span.first = std::max(span.first, event.tick);
  }
  const bool afresh = span.first == 0 && take.snapshot.kind() == store::Kind::None;
  const auto keep_start = [&](const Machine& machine) {
    if (machine.tick() == span.first && !afresh) span.snapshot = store::take_snapshot(machine);
  };
  InputRecorder recorder;
  const auto keep_inputs = [&](const Machine& machine) {
    if (machine.tick() >= span.first)
      recorder.record(machine, [&](RecordedEvent event) { span.events.push_back(std::move(event)); });
  };
  run_take(take, recording.dt, span.end, engine, keep_start, keep_inputs);
  return span;
}

}  // namespace toco::suite
