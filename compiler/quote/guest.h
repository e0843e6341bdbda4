#pragma once

#include <string>
#include <vector>

#include "vm/program.h"
#include "vm/values/typed.h"

namespace toco::quoting {

/// One tick of a program that runs inside a tick of another. It starts from nothing, in a heap of its own, so
/// its results depend only on what it is given.
///
/// It is not a `Machine`, since it borrows its host's `Frame`: whoever cancels the host thus cancels it.
class Guest {
 public:
  /// `program` must outlive it.
  Guest(Program& program, std::size_t memory_limit);

  /// Sets an input or state. Gives a message if the value does not fit, and the slot then stays unset.
  /// @throws LimitError
  [[nodiscard]] std::string give(const Slot& slot, const values::View& value, std::string_view name);
  void want(const OutputSlot& output) { memory_[output.wanted_offset] = 1; }

  /// @throws Error if it passes a limit or is cancelled, or guests nest too deeply.
  void step(Frame& host, std::int32_t tick, float dt);

  [[nodiscard]] bool has(const Slot& slot) const { return memory_[slot.offset] != 0; }
  /// @throws LimitError
  void write(values::Writer& out, const Slot& slot, values::Floats floats) const;

 private:
  void start(Frame& frame);

  Program& program_;
  Heap heap_;
  std::vector<Word> memory_;
  std::vector<const Layout*> layouts_;
};

}  // namespace toco::quoting
