#include "runtime/vulkan/layouts.h"

#include <cstdint>

namespace toco::vulkan {

Bindings operand_bindings(std::size_t buffers, VkShaderStageFlags stages) {
  Bindings bindings{{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages}};
  for (std::uint32_t k = 1; k <= buffers; ++k)
    bindings.push_back({k, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stages});
  return bindings;
}

Handle<VkDescriptorSetLayout> make_set_layout(VkDevice device, const Bindings& bindings) {
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                             .pBindings = bindings.data()};
  return make(device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info,
              "create a descriptor set layout");
}

Handle<VkPipelineLayout> make_pipeline_layout(VkDevice device, std::span<const VkDescriptorSetLayout> sets,
                                              const VkPushConstantRange& constants) {
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = constants.size != 0 ? 1U : 0U,
                                        .pPushConstantRanges = &constants};
  return make(device, vkCreatePipelineLayout, vkDestroyPipelineLayout, info, "create a pipeline layout");
}

}  // namespace toco::vulkan
