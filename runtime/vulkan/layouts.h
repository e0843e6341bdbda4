#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "runtime/vulkan/handle.h"

namespace toco::vulkan {

using Bindings = std::vector<VkDescriptorSetLayoutBinding>;

/// What generated code reads: a uniform buffer, and then that many storage buffers.
Bindings operand_bindings(std::size_t buffers, VkShaderStageFlags stages);

Handle<VkDescriptorSetLayout> make_set_layout(VkDevice device, const Bindings& bindings);

/// Descriptor sets, which last as long as their pool.
struct SetPool {
  Handle<VkDescriptorPool> pool;
  std::vector<VkDescriptorSet> sets;
};
/// `count` sets of one layout. `each` is what that layout holds.
SetPool make_sets(VkDevice device, VkDescriptorSetLayout layout, std::uint32_t count,
                  std::initializer_list<VkDescriptorPoolSize> each);

/// Null for no code.
Handle<VkShaderModule> make_shader(VkDevice device, std::span<const std::uint32_t> code);

/// With no push constants if their size is 0.
Handle<VkPipelineLayout> make_pipeline_layout(VkDevice device, std::span<const VkDescriptorSetLayout> sets,
                                              const VkPushConstantRange& constants = {});

}  // namespace toco::vulkan
