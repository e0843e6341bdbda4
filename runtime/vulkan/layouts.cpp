#include "runtime/vulkan/layouts.h"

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

SetPool make_sets(VkDevice device, VkDescriptorSetLayout layout, std::uint32_t count,
                  std::initializer_list<VkDescriptorPoolSize> each) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorPoolSize& size : each) {
    if (size.descriptorCount > 0) sizes.push_back({size.type, size.descriptorCount * count});
  }
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = count,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  SetPool made{
      make(device, vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "create a descriptor pool"),
      std::vector<VkDescriptorSet>(count)};
  const std::vector<VkDescriptorSetLayout> layouts(count, layout);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = made.pool.get(),
                                         .descriptorSetCount = count,
                                         .pSetLayouts = layouts.data()};
  check(vkAllocateDescriptorSets(device, &info, made.sets.data()), "allocate descriptor sets");
  return made;
}

Handle<VkShaderModule> make_shader(VkDevice device, std::span<const std::uint32_t> code) {
  if (code.empty()) return {};
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size_bytes(),
                                      .pCode = code.data()};
  return make(device, vkCreateShaderModule, vkDestroyShaderModule, info, "load a shader");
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
