#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "vm/machine.h"

namespace toco {

/// No run has more ticks, so that `tick` is always an i32.
constexpr std::int32_t max_ticks = std::numeric_limits<std::int32_t>::max();

/// A file of JSON Lines that feeds a machine's inputs: `{"tick": 3, "jump": true}`.
/// Lines may come in any order, and several may share a tick as long as they name different ports.
class InputScript {
 public:
  /// A script with no lines.
  InputScript() = default;
  /// Checks every line against the program's ports, so that a bad one is refused before the first tick.
  /// `bytes` may be in any form that `decode_text` takes. `file` names it in messages.
  /// @throws PlacedError, naming the line and the port.
  InputScript(std::string_view bytes, std::string file, Machine& machine);

  /// The tick of the last line, if there is one.
  [[nodiscard]] std::optional<std::int32_t> last_tick() const;
  /// The tick of the first line that has not been fed, or `max_ticks`.
  [[nodiscard]] std::int32_t next_tick() const {
    return fed_ < lines_.size() ? lines_[fed_].tick : max_ticks;
  }

  /// Sets the inputs of the tick that `machine` runs next. Lines of earlier ticks are passed over.
  void feed(Machine& machine);

 private:
  /// Lines are kept as text and read again when their tick comes, which keeps a long script off the machine's
  /// heap.
  struct Line {
    std::int32_t tick = 0;
    std::size_t number = 0;
    std::size_t offset = 0;
    std::size_t length = 0;
  };
  struct PortUse;

  std::int32_t check(const Line& line, Machine& machine, std::vector<PortUse>& uses) const;
  void check_repeats(std::vector<PortUse> uses) const;
  [[noreturn]] void fail(std::size_t line_number, std::string_view message) const;

  std::string text_;
  std::string file_;
  std::vector<Line> lines_;  ///< In the order of their ticks.
  std::size_t fed_ = 0;
};

}  // namespace toco
