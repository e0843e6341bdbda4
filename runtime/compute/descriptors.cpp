#include "runtime/compute/descriptors.h"

#include <algorithm>
#include <array>

namespace toco::compute {
namespace {

constexpr std::uint32_t sets_per_pool = 16;

bool same(const Range& a, const Range& b) {
  return a.buffer == b.buffer && a.offset == b.offset && a.range == b.range;
}

}  // namespace

VkDescriptorSet Descriptors::take(const Pipelines::Layout& layout, std::span<const Range> ranges) {
  Shelf& shelf = shelves_[layout.buffers];
  if (shelf.taken == shelf.sets.size()) restock(shelf, layout);
  Set& set = shelf.sets[shelf.taken++];
  writes_.clear();
  for (std::uint32_t k = 0; k < ranges.size(); ++k) {
    if (same(set.ranges[k], ranges[k])) continue;
    set.ranges[k] = ranges[k];
    writes_.push_back(
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = set.handle,
         .dstBinding = k,
         .descriptorCount = 1,
         .descriptorType = k == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .pBufferInfo = &set.ranges[k]});
  }
  if (!writes_.empty())
    vkUpdateDescriptorSets(device_, static_cast<std::uint32_t>(writes_.size()), writes_.data(), 0, nullptr);
  return set.handle;
}

void Descriptors::start_over() {
  for (auto& [buffers, shelf] : shelves_) shelf.taken = 0;
}

void Descriptors::forget_contents() {
  for (auto& [buffers, shelf] : shelves_) {
    for (Set& set : shelf.sets) std::ranges::fill(set.ranges, Range{});
  }
}

void Descriptors::restock(Shelf& shelf, const Pipelines::Layout& layout) {
  const std::array<VkDescriptorPoolSize, 2> sizes{
      {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets_per_pool},
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets_per_pool * static_cast<std::uint32_t>(layout.buffers)}}};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets_per_pool,
                                        .poolSizeCount = layout.buffers == 0 ? 1U : 2U,
                                        .pPoolSizes = sizes.data()};
  shelf.pools.push_back(vulkan::make(device_, vkCreateDescriptorPool, vkDestroyDescriptorPool, pool,
                                     "create a descriptor pool"));
  std::array<VkDescriptorSetLayout, sets_per_pool> layouts{};
  layouts.fill(layout.set.get());
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = shelf.pools.back().get(),
                                         .descriptorSetCount = sets_per_pool,
                                         .pSetLayouts = layouts.data()};
  std::array<VkDescriptorSet, sets_per_pool> handles{};
  vulkan::check(vkAllocateDescriptorSets(device_, &info, handles.data()), "allocate descriptor sets");
  for (VkDescriptorSet handle : handles)
    shelf.sets.push_back({handle, std::vector<Range>(layout.buffers + 1)});
}

}  // namespace toco::compute
