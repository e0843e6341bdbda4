// Outputs that ask something of a device: `out window` of std.window, and `out controls` of std.actions.
#pragma once

#include <string_view>

#include "vm/program.h"

namespace toco {

class Machine;

/// Such an output is one enum of a module's, or an array of them. A program's own output of the same name and
/// another type is an ordinary one.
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
