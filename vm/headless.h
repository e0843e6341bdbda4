// Running a machine as fast as it goes, with JSON Lines in and out.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "vm/input_script.h"
#include "vm/machine.h"
#include "vm/state_hash.h"

namespace toco {

/// Which ticks get a line.
enum class Print : std::uint8_t { All, Last, None };

/// False for `screen`, `sound`, and the `files`, `log`, `window` and `controls` of std modules, which are for
/// devices.
bool is_printed(const OutputSlot& output);

/// Makes the JSON lines of one machine's ticks.
class TickPrinter {
 public:
  /// With `hash`, each line ends in the `"#hash"` of the state. `machine` must outlive the printer.
  TickPrinter(const Machine& machine, bool hash);

  /// The line, with its `\n`, of the tick that has just run. It is valid until the next call.
  /// @throws Error, naming the output, if that is too long to print.
  std::string_view line();

 private:
  const Machine& machine_;
  std::optional<StateHasher> hasher_;
  std::string line_;
};

struct HeadlessOptions {
  std::int32_t ticks = 1;  ///< How many to run.
  Print print = Print::All;
  bool hash = false;
  bool last_screen = false;  ///< Leave the last tick's `screen` in the machine, for a screenshot.
};

/// Runs the ticks and passes each line to `write`, which may throw to end the run. Outputs that are not
/// printed are not computed.
void run_headless(Machine& machine, InputScript& script, const HeadlessOptions& options,
                  const std::function<void(std::string_view)>& write);

}  // namespace toco
