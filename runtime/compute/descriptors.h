#pragma once

#include <map>
#include <span>
#include <vector>

#include "runtime/compute/device_memory.h"
#include "runtime/compute/pipelines.h"

namespace toco::compute {

/// The descriptor sets of one submission. The next that takes its place gets the same sets in the same order,
/// and only what differs is written again.
class Descriptors {
 public:
  explicit Descriptors(const vulkan::Device& device) : device_(device.get()) {}

  /// A set of the uniform block and the buffers in `ranges`. It is good until `start_over`.
  VkDescriptorSet take(const Pipelines::Layout& layout, std::span<const Range> ranges);
  /// No work may still use any set.
  void start_over();
  /// Call it when Vulkan buffers have been destroyed, since new ones may get their names.
  void forget_contents();

 private:
  struct Set {
    VkDescriptorSet handle = VK_NULL_HANDLE;
    std::vector<Range> ranges;
  };
  struct Shelf {
    std::vector<vulkan::Handle<VkDescriptorPool>> pools;
    std::vector<Set> sets;
    std::size_t taken = 0;
  };

  void restock(Shelf& shelf, const Pipelines::Layout& layout);

  VkDevice device_;
  std::map<std::size_t, Shelf> shelves_;  ///< By the number of buffers.
  std::vector<VkWriteDescriptorSet> writes_;
};

}  // namespace toco::compute
