// Snapshots, with their types and the conversion into a program's own.
#include "tests/fuzz/target.h"
#include "tests/fuzz/targets/programs.h"
#include "vm/input_script.h"
#include "vm/store/encoding.h"
#include "vm/store/snapshot.h"

namespace toco::fuzz {
namespace {

void take_snapshot(std::string_view bytes) {
  Machine machine(sample_program(), small_machine);
  store::restore_snapshot(machine, from_unsealed(bytes));
  const store::Value taken = store::take_snapshot(machine);
  store::restore_snapshot(machine, taken);
  require(store::take_snapshot(machine) == taken, "a snapshot survives being restored");
  step_and_read(machine);
}

std::vector<std::string> snapshots() {
  std::vector<std::string> all{
      unsealed(store::from_stream(source_file("tests/history/data/version-1.tocosnap")))};
  Machine machine(sample_program(), small_machine);
  InputScript script(sample_lines(), "sample.jsonl", machine);
  while (machine.tick() <= script.last_tick()) {
    script.feed(machine);
    machine.step();
    all.push_back(unsealed(store::take_snapshot(machine)));
  }
  return all;
}

constexpr std::array entries{Entry{take_snapshot, snapshots}};

}  // namespace

std::span<const Entry> snapshot_entries() { return entries; }

}  // namespace toco::fuzz
