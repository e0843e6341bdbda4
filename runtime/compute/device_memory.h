#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/vulkan/device.h"
#include "vm/gpu.h"

namespace toco::compute {

/// Some bytes of a Vulkan buffer. It is that struct so that descriptors can be written from it.
using Range = VkDescriptorBufferInfo;

/// Cuts `Gpu::Buffer`s out of a few large blocks of device-local memory, each of which is one Vulkan buffer.
/// A freed range may be given out again at once, so hazards must be tracked by range.
class DeviceMemory {
 public:
  /// `before_release` is called before blocks go back to the driver, and must end all use of them.
  DeviceMemory(const vulkan::Device& device, std::function<void()> before_release);

  /// @throws DeviceFull
  Gpu::Buffer allocate(std::size_t bytes);
  void free(Gpu::Buffer buffer) noexcept;

  /// It is at least as long as was asked for, and never empty.
  [[nodiscard]] Range range_of(Gpu::Buffer buffer) const;
  [[nodiscard]] std::size_t reserved() const { return reserved_; }

 private:
  struct Gap {
    VkDeviceSize offset;
    VkDeviceSize size;
  };
  struct Block {
    vulkan::Buffer buffer;
    std::vector<Gap> gaps;  ///< In order, and none next to another.
    std::size_t buffers = 0;
  };
  struct Piece {
    Block* block = nullptr;
    Gap place{};
  };

  Piece take_best_gap(VkDeviceSize size);
  void grow(VkDeviceSize size);
  void add_block(VkDeviceSize size);
  void release_empty_blocks();

  const vulkan::Device* device_;
  std::function<void()> before_release_;
  VkDeviceSize alignment_;
  VkDeviceSize heap_size_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Piece> pieces_{1};  ///< By `Gpu::Buffer`.
  std::vector<Gpu::Buffer> unused_names_;
  std::size_t reserved_ = 0;
};

}  // namespace toco::compute
