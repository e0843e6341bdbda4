// Telling the outputs that ask something of a device from a program's own outputs of the same names.
#pragma once

#include <string_view>

#include "vm/program.h"

namespace toco {

class Machine;

/// Whether the output is called `name`, and is an array of the commands of the module `std.NAME`. Those are
/// records with an enum in the field `std_NAME`.
bool is_std_port(const OutputSlot& output, std::string_view name);

/// That output, or null.
const OutputSlot* find_std_port(const ProgramInfo& program, std::string_view name);

/// `out window` of std.window and `out controls` of std.actions: one enum of the module's, or an array of
/// them.
struct RequestPort {
  std::string_view name;
  std::string_view enum_name;

  [[nodiscard]] bool is(const OutputSlot& output) const;
  /// Null if the program has none.
  [[nodiscard]] const OutputSlot* in(const ProgramInfo& program) const;
};

constexpr RequestPort window_requests{"window", "WindowRequest"};
constexpr RequestPort control_requests{"controls", "ControlsRequest"};

/// Whether the last tick sent `window.quit()`. `window` is that output, and must have been wanted.
bool asks_to_quit(const Machine& machine, const OutputSlot& window);

}  // namespace toco
