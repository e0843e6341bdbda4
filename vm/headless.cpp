#include "vm/headless.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "vm/format.h"
#include "vm/std_ports.h"

namespace toco {
namespace {

void want_outputs(Machine& machine, bool printed, bool screen) {
  for (const OutputSlot& output : machine.info().outputs) {
    machine.want(output, is_printed(output) ? printed : screen && output.name == "screen");
  }
}

/// A tick may take only nanoseconds, so the stretch up to the next input line is a loop of its own.
void run_silently(Machine& machine, InputScript& script, std::int32_t end) {
  while (machine.tick() < end) {
    script.feed(machine);
    for (std::int32_t left = std::min(end, script.next_tick()) - machine.tick(); left > 0; --left)
      machine.step();
  }
}

}  // namespace

bool is_printed(const OutputSlot& output) {
  return output.name != "screen" && output.name != "sound" && !is_std_port(output, "files") &&
         !is_std_port(output, "log") && !window_requests.is(output) && !control_requests.is(output);
}

TickPrinter::TickPrinter(const Machine& machine, bool hash) : machine_(machine) {
  if (hash) hasher_.emplace(machine);
}

std::string_view TickPrinter::line() {
  const std::int32_t tick = machine_.tick() - 1;
  line_.assign("{\"tick\": ").append(fmt::format_int(tick).c_str());
  for (const OutputSlot& output : machine_.info().outputs) {
    const Word* leaves = machine_.read(output);
    if (leaves == nullptr || !is_printed(output)) continue;
    line_ += ", ";
    append_json_string(line_, output.name);
    line_ += ": ";
    try {
      append_json(line_, *output.type, leaves);
    } catch (const LimitError& error) {
      throw Error(
          fmt::format("cannot print the output `{}` on tick {}: {}", output.name, tick, error.what()));
    }
  }
  if (hasher_) fmt::format_to(std::back_inserter(line_), R"(, "#hash": "{:016x}")", hasher_->hash());
  return line_ += "}\n";
}

void run_headless(Machine& machine, InputScript& script, const HeadlessOptions& options,
                  const std::function<void(std::string_view)>& write) {
  if (options.ticks <= 0) return;
  const std::int32_t last = machine.tick() + std::min(options.ticks, max_ticks - machine.tick()) - 1;
  TickPrinter printer(machine, options.hash);
  const auto run_one = [&] {
    script.feed(machine);
    machine.step();
    if (options.print != Print::None) write(printer.line());
  };

  want_outputs(machine, options.print == Print::All, false);
  if (options.print != Print::All) run_silently(machine, script, last);
  while (machine.tick() < last) run_one();
  want_outputs(machine, options.print != Print::None, options.last_screen);
  run_one();
}

}  // namespace toco
