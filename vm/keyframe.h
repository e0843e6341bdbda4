#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "vm/keyframe_memory.h"
#include "vm/machine.h"

namespace toco {

struct KeptArray;

/// A machine's program, states and held inputs between two ticks, as raw memory outside its heap. It shares
/// the arrays and chunks that have not changed with the machine's earlier keyframes.
class Keyframe {
 public:
  /// `memory` must last until the keyframe and the heap's watches are gone.
  Keyframe(Machine& machine, KeyframeMemory& memory);

  [[nodiscard]] std::int32_t tick() const { return tick_; }

  /// Puts it back in the machine that it is of, which need not be whole. Outputs are then absent.
  /// @throws LimitError, leaving the machine not whole.
  void restore(Machine& machine) const;

 private:
  std::shared_ptr<Program> program_;
  std::int32_t tick_;
  float dt_;
  std::vector<Word> words_;  ///< For each slot its flag and, if that is 1, the leaves that are no `Ref`s.
  std::vector<std::shared_ptr<const KeptArray>> arrays_;
  Charge charge_;
};

}  // namespace toco
