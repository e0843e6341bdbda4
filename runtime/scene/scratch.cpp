#include "runtime/scene/scratch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/vulkan/layouts.h"

namespace toco::scene {
namespace {

constexpr VkDeviceSize least_block = 1 << 20;
/// The most that any device asks of an offset.
constexpr VkDeviceSize alignment = 256;
constexpr std::uint32_t sets_per_pool = 32;

VkSamplerAddressMode address_mode(assets::Wrap wrap) {
  if (wrap == assets::Wrap::Clamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return wrap == assets::Wrap::Mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
                                      : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

}  // namespace

void Scratch::start_frame() {
  std::erase_if(blocks_, [](const Block& block) { return block.used == 0; });
  for (Block& block : blocks_) block.used = 0;
  sets_used_ = 0;
}

Scratch::Range Scratch::put_bytes(std::span<const std::byte> bytes) {
  const VkDeviceSize size = (std::max<VkDeviceSize>(bytes.size(), 1) + alignment - 1) / alignment * alignment;
  auto block = std::ranges::find_if(
      blocks_, [&](const Block& each) { return each.used + size <= each.buffer.size(); });
  if (block == blocks_.end()) {
    constexpr VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    block = blocks_.insert(block, {vulkan::Buffer(*device_, std::max(std::bit_ceil(size), least_block), usage,
                                                  vulkan::Buffer::Place::Upload)});
  }
  const Range range{block->buffer.get(), block->used, size};
  if (!bytes.empty()) std::memcpy(block->buffer.data() + block->used, bytes.data(), bytes.size());
  block->used += size;
  return range;
}

VkSampler Scratch::sampler(const Reading& reading) {
  using Filter = Reading::Filter;
  vulkan::Handle<VkSampler>& known = samplers_[{reading.filter, reading.sampling}];
  if (known.get() != VK_NULL_HANDLE) return known.get();
  const bool is_map = reading.filter == Filter::Map;
  const VkFilter filter = reading.filter == Filter::Exact ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = reading.sampling.nearest ? VK_FILTER_NEAREST : filter,
      .minFilter = filter,
      .mipmapMode = is_map ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = address_mode(is_map ? reading.sampling.u : assets::Wrap::Clamp),
      .addressModeV = address_mode(is_map ? reading.sampling.v : assets::Wrap::Clamp),
      .compareEnable = reading.filter == Filter::Shadow ? VK_TRUE : VK_FALSE,
      .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
      .maxLod = is_map ? VK_LOD_CLAMP_NONE : 0};
  known = vulkan::make(device_->get(), vkCreateSampler, vkDestroySampler, info, "create a sampler");
  return known.get();
}

VkDescriptorSet Scratch::allocate_set() {
  if (sets_used_ < sets_.size()) return sets_[sets_used_++];
  vulkan::SetPool made = vulkan::make_sets(device_->get(), set_, sets_per_pool,
                                           {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                            {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, images_in_set},
                                            {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}});
  pools_.push_back(std::move(made.pool));
  sets_.insert(sets_.end(), made.sets.begin(), made.sets.end());
  return sets_[sets_used_++];
}

VkDescriptorSet Scratch::set(Range frame, const Readings& images, Range skins) {
  VkDescriptorSet set = allocate_set();
  std::array<VkDescriptorImageInfo, images_in_set> infos{};
  std::array<VkWriteDescriptorSet, images_in_set + 2> writes{};
  for (std::uint32_t k = 0; k < writes.size(); ++k) {
    VkWriteDescriptorSet& write = writes[k];
    write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
             .dstSet = set,
             .dstBinding = k,
             .descriptorCount = 1};
    if (k == 0 || k > images_in_set) {
      write.descriptorType = k == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
      write.pBufferInfo = k == 0 ? &frame : &skins;
    } else {
      const Reading& image = images[k - 1];
      infos[k - 1] = {sampler(image), image.sheet->image.view(), image.sheet->layout()};
      write.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      write.pImageInfo = &infos[k - 1];
    }
  }
  vkUpdateDescriptorSets(device_->get(), writes.size(), writes.data(), 0, nullptr);
  return set;
}

}  // namespace toco::scene
