#include "runtime/compute/pipelines.h"

#include <string_view>
#include <utility>

#include "runtime/vulkan/layouts.h"

namespace toco::compute {

Gpu::Kernel Pipelines::find_or_make(std::span<const std::uint32_t> spirv, std::size_t buffers) {
  auto& by_code = by_buffers_and_code_[buffers];
  const std::string_view code(reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes());
  if (const auto found = by_code.find(code); found != by_code.end()) return found->second;

  const auto module = vulkan::make_shader(device_, spirv);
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
  Layout made{buffers, vulkan::make_set_layout(
                           device_, vulkan::operand_bindings(buffers, VK_SHADER_STAGE_COMPUTE_BIT))};
  made.pipeline = vulkan::make_pipeline_layout(device_, {made.set.address(), 1});
  return layouts_.emplace(buffers, std::move(made)).first->second;
}

}  // namespace toco::compute
