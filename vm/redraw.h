// Pictures between ticks, for std.frames.
//
// A redraw runs the coming tick for `screen` alone, and then puts everything back. The code of a program with
// the port of std.frames reads one more word, after that port's leaves. While it is 1, the code computes no
// state's next value, and lets go of the states' arrays.
#pragma once

#include <algorithm>
#include <cstddef>

#include "vm/program.h"

namespace toco {

class Machine;

inline bool is_redraw_port(const InputSlot& input) {
  const Type& type = *input.type;
  return input.name == "frames.between" && !input.event && type.name == "BetweenTicks" &&
         type.fields.size() == 2 && type.leaves == std::vector{Scalar::I32, Scalar::F32};
}

/// Null if the program does not use std.frames.
inline const InputSlot* redraw_port(const ProgramInfo& program) {
  const auto found = std::ranges::find_if(program.inputs, is_redraw_port);
  return found != program.inputs.end() ? &*found : nullptr;
}

/// The place of the word that tells a redraw from a tick.
inline std::size_t redraw_flag(const InputSlot& port) { return port.offset + 1 + port.type->leaves.size(); }

/// Gives `screen` the value that the coming tick would, with the inputs that it has been given so far and
/// with `frames.fraction()` at `fraction`. Nothing else changes, so neither history nor a recording learns of
/// it. The program must have a `redraw_port`, and the machine must be whole.
/// @throws what `Machine::step` does, with the machine as it was before.
void redraw(Machine& machine, const OutputSlot& screen, float fraction);

}  // namespace toco
