#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/compute/descriptors.h"
#include "runtime/vulkan/device.h"

namespace toco::compute {

/// All that one submission needs until it has finished, to be used again for a later one.
class Batch {
 public:
  /// The most that one call of `stage` takes.
  static constexpr std::size_t most_staged = std::size_t{4} << 20;

  explicit Batch(const vulkan::Device& device);

  /// Starts a recording. Its last submission must have been waited for.
  VkCommandBuffer begin();
  void submit();
  /// Waits for its submission, if one is under way, and gives the nanoseconds that the device spent on it.
  std::uint64_t wait();

  /// Copies bytes to where the device can read them as uniforms or copy from them. The first call for a
  /// recording always finds room; if a later one gives nothing, it is time to submit.
  std::optional<Range> stage(std::span<const std::byte> bytes);
  Descriptors& descriptors() { return descriptors_; }

 private:
  bool add_staging();

  const vulkan::Device* device_;
  std::vector<vulkan::Buffer> staging_;
  std::size_t staging_in_use_ = 0;
  VkDeviceSize staged_ = 0;  ///< In that buffer.
  Descriptors descriptors_;
  vulkan::Handle<VkQueryPool> clock_;  ///< Null if the queue has none.
  std::uint64_t clock_mask_;
  VkCommandBuffer recording_ = VK_NULL_HANDLE;
  bool pending_ = false;
  vulkan::Commands commands_;
};

}  // namespace toco::compute
