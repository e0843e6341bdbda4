#pragma once

#include <cstddef>

#include "vm/program.h"

namespace toco {

/// A program that can tell its memory, so that a history which keeps it can count that.
class SizedProgram : public Program {
 public:
  /// An estimate, which may change as the program is optimised. Any thread may ask.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

}  // namespace toco
