// A run between two ticks, as a value: its tick, `dt`, held inputs and states, with their names and types.
#pragma once

#include <filesystem>

#include "vm/machine.h"
#include "vm/store/value.h"

namespace toco::store {

/// Local states are included. Events that wait for the next tick are not.
/// @throws Error if the machine is not whole.
Value take_snapshot(const Machine& machine);

/// Puts the machine where the snapshot was taken. Its program may be another than the snapshot's: values are
/// carried over as by `Machine::change_program`. Outputs are absent until the next tick.
/// @throws Error if it is damaged, newer or no snapshot, or passes a limit. Nothing has changed then.
StateChanges restore_snapshot(Machine& machine, const Value& snapshot);

/// Writes `take_snapshot` to a file.
/// @throws Error, naming the file. An older file of that name is then whole.
void save_snapshot(const Machine& machine, const std::filesystem::path& path);

/// As `restore_snapshot`, but it also refuses the snapshot of an unrelated program: one that has states, of
/// which this program has none.
StateChanges restore_own_snapshot(Machine& machine, const Value& snapshot);

/// `restore_own_snapshot` from a file.
/// @throws Error, naming the file and the cause. Nothing has changed then.
StateChanges load_snapshot(Machine& machine, const std::filesystem::path& path);

}  // namespace toco::store
