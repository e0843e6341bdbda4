// Telling the outputs of std.sound, std.files and std.log from a program's own outputs of the same names.
#pragma once

#include <string_view>

#include "vm/program.h"

namespace toco {

/// Whether the output is called `name`, and is an array of the commands of the module `std.NAME`. Those are
/// records with an enum in the field `std_NAME`.
bool is_std_port(const OutputSlot& output, std::string_view name);

/// That output, or null.
const OutputSlot* find_std_port(const ProgramInfo& program, std::string_view name);

}  // namespace toco
