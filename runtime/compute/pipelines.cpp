#include "runtime/compute/pipelines.h"

#include <string_view>
#include <utility>

namespace toco::compute {

using vulkan::make;

Gpu::Kernel Pipelines::find_or_make(std::span<const std::uint32_t> spirv, std::size_t buffers) {
  auto& by_code = by_buffers_and_code_[buffers];
  const std::string_view code(reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes());
  if (const auto found = by_code.find(code); found != by_code.end()) return found->second;

  const VkShaderModuleCreateInfo source{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size(), .pCode = spirv.data()};
  const auto module = make(device_, vkCreateShaderModule, vkDestroyShaderModule, source, "load a kernel");
  const Layout& shape = layout(buffers);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main"},
      .layout = shape.pipeline.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vulkan::check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                "compile a kernel");
  pipelines_.push_back({&shape, {device_, pipeline, vkDestroyPipeline}});
  return by_code.emplace(code, static_cast<Gpu::Kernel>(pipelines_.size() - 1)).first->second;
}

const Pipelines::Layout& Pipelines::layout(std::size_t buffers) {
  if (const auto found = layouts_.find(buffers); found != layouts_.end()) return found->second;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (std::uint32_t k = 0; k <= buffers; ++k) {
    bindings.push_back({k, k == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                        VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                            .pBindings = bindings.data()};
  Layout made{buffers, make(device_, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set,
                            "describe a kernel's buffers")};
  const VkPipelineLayoutCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = 1,
                                            .pSetLayouts = made.set.address()};
  made.pipeline =
      make(device_, vkCreatePipelineLayout, vkDestroyPipelineLayout, pipeline, "describe a kernel's buffers");
  return layouts_.emplace(buffers, std::move(made)).first->second;
}

}  // namespace toco::compute
