// Runs a kernel on the frame's device, if that can be done and is worth it.
#pragma once

#include "vm/kernels/description.h"
#include "vm/program.h"

namespace toco::kernels {

/// Gives how many dispatches it took, and fills `results` with the kernel's own: arrays, which the caller
/// owns and which may be inputs with one more reference, or the leaves of a `Reduce`. Or gives 0, with the
/// operands as they were, if the CPU must do the work.
/// @throws DeviceLost, LimitError; DeviceFull only if the GPU is forced.
std::int32_t offload(Frame& frame, const Description& kernel, const Word* operands, Word* results);

}  // namespace toco::kernels
