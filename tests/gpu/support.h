#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "runtime/compute/vulkan_gpu.h"

namespace toco::testing {

/// Gives a test the process's one device, or skips it if there is no driver. With `TOCO_VALIDATE=1`, a
/// message of the validation layer fails the test.
class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Records `to[i] = from[i] + addend`.
  void add(Gpu::Buffer from, Gpu::Buffer to, std::uint32_t count, std::uint32_t addend) const;

  std::shared_ptr<compute::VulkanGpu> gpu;

 private:
  int messages_before_ = 0;
};

}  // namespace toco::testing
