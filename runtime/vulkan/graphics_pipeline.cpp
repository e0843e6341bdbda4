#include "runtime/vulkan/graphics_pipeline.h"

#include <array>

#include "runtime/vulkan/layouts.h"

namespace toco::vulkan {
namespace {

VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, VkShaderModule code,
                                      const VkSpecializationInfo& constants) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = kind,
          .module = code,
          .pName = "main",
          .pSpecializationInfo = &constants};
}

}  // namespace

Handle<VkPipeline> make_pipeline(const Device& device, const GraphicsPipeline& wanted) {
  const auto vertex = make_shader(device.get(), wanted.vertex_code);
  const auto fragment = make_shader(device.get(), wanted.fragment_code);
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex.get(), wanted.constants),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get(), wanted.constants)};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(wanted.buffers.size()),
      .pVertexBindingDescriptions = wanted.buffers.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(wanted.attributes.size()),
      .pVertexAttributeDescriptions = wanted.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = wanted.topology};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = wanted.culled,
      .frontFace = wanted.front,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = static_cast<std::uint32_t>(wanted.blends.size()),
      .pAttachments = wanted.blends.data()};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = dynamic_states.size(),
      .pDynamicStates = dynamic_states.data()};

  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = wanted.fragment_code.empty() ? 1U : 2U,
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = wanted.depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = wanted.layout,
                                          .renderPass = wanted.pass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device.get(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create a pipeline");
  return {device.get(), pipeline, vkDestroyPipeline};
}

}  // namespace toco::vulkan
