#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "vm/error.h"
#include "vm/heap.h"
#include "vm/program.h"
#include "vm/workers.h"

namespace toco {

struct MachineOptions {
  int threads = 0;  ///< 0: one for each processor.
  float dt = 1.0F / 60;
  std::size_t memory_limit = default_memory_limit;
};

/// One run of a program: its states, held inputs and outputs.
class Machine {
 public:
  explicit Machine(std::shared_ptr<Program> program, const MachineOptions& options = {});
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() = default;

  [[nodiscard]] const ProgramInfo& info() const { return *frame_.info; }
  /// Where the arrays of inputs must be allocated.
  Heap& heap() { return heap_; }
  /// The tick that the next `step` runs.
  [[nodiscard]] std::int32_t tick() const { return frame_.tick; }
  [[nodiscard]] float dt() const { return frame_.dt; }

  /// The port of that name, or null.
  [[nodiscard]] const InputSlot* find_input(std::string_view name) const;
  [[nodiscard]] const OutputSlot* find_output(std::string_view name) const;

  /// Gives an input a value from the next tick on (an event: for that tick). Consumes the `Ref`s.
  void set_input(const InputSlot& input, std::span<const Word> leaves);
  /// All outputs are wanted at first. Work that feeds only unwanted ones is skipped.
  void want(const OutputSlot& output, bool wanted);

  /// Runs one tick.
  /// @throws PlacedError, naming the node, if the program passes a limit. The machine cannot run on after
  /// that.
  void step();

  /// A slot's leaves, borrowed until the next `step`, or null if its flag is 0 (an absent output).
  [[nodiscard]] const Word* read(const Slot& slot) const {
    return memory_[slot.offset] != 0 ? &memory_[slot.offset + 1] : nullptr;
  }

 private:
  void start();
  void list_wanted_outputs();
  void clear(const Slot& slot);
  [[noreturn]] void fail(std::string_view cause) const;

  std::shared_ptr<Program> program_;
  Heap heap_;
  Workers workers_;
  std::vector<Word> memory_;
  std::vector<const Layout*> layouts_;
  std::vector<const OutputSlot*> filled_;  ///< The outputs that are wanted, or were on the last tick.
  std::vector<const InputSlot*> arrived_;  ///< The events of the coming tick.
  Frame frame_;
  bool wishes_changed_ = true;
  bool started_ = false;
};

}  // namespace toco
