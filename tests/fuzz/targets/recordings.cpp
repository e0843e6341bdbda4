// Recordings: the file's blocks, and the takes and inputs in them.
#include "tests/fuzz/target.h"
#include "tests/fuzz/targets/programs.h"
#include "vm/input_script.h"
#include "vm/store/recording_file.h"
#include "vm/store/recording_inputs.h"
#include "vm/store/snapshot.h"

namespace toco::fuzz {
namespace {

constexpr std::int32_t most_ticks = 8;

void take_file(std::string_view bytes) {
  for (const Take& take : read_recording(as_file(bytes)).takes) {
    Machine machine(sample_program(), small_machine);
    if (take.snapshot.kind() != store::Kind::None) store::restore_snapshot(machine, take.snapshot);
    InputFeeder feeder(take);
    for (std::int32_t left = std::min(take.end - take.first, most_ticks); left > 0; --left) {
      feeder.feed(machine);
      step_and_read(machine);
    }
  }
}

void take_block(std::string_view bytes) { take_file(store::whole_file(from_unsealed(bytes))); }

/// A take for each tick of the sample's lines.
store::Value sample_block() {
  Machine machine(sample_program(), small_machine);
  InputScript script(sample_lines(), "sample.jsonl", machine);
  Recording recording;
  while (machine.tick() <= script.last_tick()) {
    Take take{.program = store::Value::text("sample"), .first = machine.tick(), .end = machine.tick() + 1};
    if (machine.tick() == 1) take.snapshot = store::take_snapshot(machine);
    if (machine.tick() > 1) take.program = {};
    script.feed(machine);
    InputRecorder().record(machine, [&](RecordedEvent event) { take.events.push_back(std::move(event)); });
    machine.step();
    recording.takes.push_back(std::move(take));
  }
  return recording_block(recording);
}

std::vector<std::string> files() {
  return {store::whole_file(sample_block()), source_file("tests/recording/data/format-1.tocorec")};
}

constexpr std::array entries{Entry{take_block, [] { return std::vector{unsealed(sample_block())}; }},
                             Entry{take_file, files}};

}  // namespace

std::span<const Entry> recording_entries() { return entries; }

}  // namespace toco::fuzz
