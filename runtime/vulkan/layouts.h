#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/vulkan/handle.h"

namespace toco::vulkan {

using Bindings = std::vector<VkDescriptorSetLayoutBinding>;

/// What generated code reads: a uniform buffer, and then that many storage buffers.
Bindings operand_bindings(std::size_t buffers, VkShaderStageFlags stages);

Handle<VkDescriptorSetLayout> make_set_layout(VkDevice device, const Bindings& bindings);

/// With no push constants if their size is 0.
Handle<VkPipelineLayout> make_pipeline_layout(VkDevice device, std::span<const VkDescriptorSetLayout> sets,
                                              const VkPushConstantRange& constants = {});

}  // namespace toco::vulkan
