#pragma once

#include "vm/gpu.h"

namespace toco::compute {

class VulkanGpu;

/// Keeps an array's buffer for drawing, even once the array is gone. `VulkanGpu::lend` gives it.
struct Lease {
  VulkanGpu* gpu = nullptr;  ///< Null once that has ended, and the buffer with it.
  Gpu::Buffer buffer{};
};

}  // namespace toco::compute
