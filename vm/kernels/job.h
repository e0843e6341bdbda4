// One run of a kernel: how much work it is, and where that is best done.
#pragma once

#include "vm/gpu.h"
#include "vm/kernels/description.h"
#include "vm/program.h"

namespace toco::kernels {

/// A kernel with its operands, which are borrowed.
struct Job {
  const Description& kernel;
  const Word* operands;

  [[nodiscard]] Array* input(std::size_t k) const { return as_array(operands[kernel.rank + k]); }
  [[nodiscard]] std::span<const Word> values() const {
    return {operands + kernel.rank + kernel.inputs.count, kernel.values};
  }
  /// The sizes that it goes through.
  [[nodiscard]] Extent extent() const;
  [[nodiscard]] double items() const;
};

/// What one item takes. The worst cases are infinite if only an item can tell.
struct Work {
  double usual_cost = 0;
  double worst_cost = 0;
  double worst_steps = 0;  ///< Iterations of all its loops together.
};

/// `operands` may be null if no loop has one.
Work measure(double cost, std::span<const Loop> loops, const Word* operands);

/// Whether a real GPU is expected to finish sooner than the CPU, with the transfers that each would cause.
bool pays_on_device(const Job& job, const Work& work, const Frame& frame);

/// Whether any job of a kernel without loops, and of no more than these items, could pay.
bool can_pay(double items, double cost);

/// How a job keeps its loops from being cut short, and from hanging the device.
enum class Caution : std::uint8_t {
  None,    ///< They are known to be short enough.
  Fuel,    ///< The shaders give up if they are not, and the host waits to see.
  Refuse,  ///< It stays on the CPU.
};

Caution caution_for(const Job& job, const Work& work, const GpuFeatures& features);

/// Whether such work needs `Caution::None` on every device.
bool is_always_safe(Form form, const Work& work);

/// The most that one item may cost without fuel: about half a second in one lane of a GPU.
constexpr double safe_cost = 1 << 27;

}  // namespace toco::kernels
