#include "runtime/compute/descriptors.h"

#include <algorithm>
#include <utility>

#include "runtime/vulkan/layouts.h"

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
  vulkan::SetPool made =
      vulkan::make_sets(device_, layout.set.get(), sets_per_pool,
                        {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                         {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, static_cast<std::uint32_t>(layout.buffers)}});
  shelf.pools.push_back(std::move(made.pool));
  for (VkDescriptorSet handle : made.sets)
    shelf.sets.push_back({handle, std::vector<Range>(layout.buffers + 1)});
}

}  // namespace toco::compute
