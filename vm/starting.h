// The steps around `Program::start`, for whoever owns a program's memory.
#pragma once

#include <algorithm>
#include <span>

#include "vm/program.h"

namespace toco {

/// Gives each state and plain input that has no value its initial one. `run_start()` runs the code for those
/// that are not constants.
template <class RunStart>
void start_slots(const ProgramInfo& info, std::span<Word> memory, RunStart run_start) {
  for (const StateSlot& state : info.states) {
    if (!state.initial || memory[state.offset] != 0) continue;
    std::ranges::copy(*state.initial, memory.data() + state.offset + 1);
    memory[state.offset] = 1;
  }
  run_start();
  for (const StateSlot& state : info.states) memory[state.offset] = 1;
  for (const InputSlot& input : info.inputs) {
    if (!input.event) memory[input.offset] = 1;
  }
}

}  // namespace toco
