#pragma once

#include <memory>
#include <string>

#include "vm/machine.h"

namespace toco::fuzz {

/// A small limit, so that what asks for much memory is refused quickly.
inline const MachineOptions small_machine{.threads = 1, .memory_limit = std::size_t{16} << 20};

/// The text of a program with states and inputs of every kind of type.
std::string sample_source();

/// That program, for the interpreter.
std::shared_ptr<Program> sample_program();

/// Lines of input for it, which set every port.
std::string sample_lines();

/// Runs a tick, and reads all that it gives.
void step_and_read(Machine& machine);

}  // namespace toco::fuzz
