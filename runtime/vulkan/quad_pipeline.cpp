#include "runtime/vulkan/quad_pipeline.h"

#include <array>
#include <cstddef>
#include <span>

#include "runtime/draw/draw_list.h"

namespace toco::vulkan {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include "quad.vert.inc"
};
constexpr std::uint32_t fragment_code[] = {
#include "quad.frag.inc"
};

/// Each of the first four covers several of `Quad`'s fields.
constexpr std::array<VkVertexInputAttributeDescription, 5> attributes{{
    {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, center)},
    {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, axis)},
    {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, mapping)},
    {3, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(Quad, texels)},
    {4, 0, VK_FORMAT_R8_UINT, offsetof(Quad, fill)},
}};

Handle<VkShaderModule> shader(const Device& device, std::span<const std::uint32_t> code) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size_bytes(),
                                      .pCode = code.data()};
  return make(device.get(), vkCreateShaderModule, vkDestroyShaderModule, info, "load a shader");
}

VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, VkShaderModule code) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = kind,
          .module = code,
          .pName = "main"};
}

}  // namespace

Handle<VkPipeline> quad_pipeline(const Device& device, VkPipelineLayout layout, VkRenderPass pass) {
  const auto vertex = shader(device, vertex_code);
  const auto fragment = shader(device, fragment_code);
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex.get()),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment.get())};

  const VkVertexInputBindingDescription binding{0, sizeof(Quad), VK_VERTEX_INPUT_RATE_INSTANCE};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = attributes.size(),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  // Alpha stays as it was cleared, so the picture is opaque to a compositor and in a PNG.
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = VK_TRUE,
      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                        VK_COLOR_COMPONENT_A_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &over};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = dynamic_states.size(),
      .pDynamicStates = dynamic_states.data()};

  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = pass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device.get(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create a pipeline");
  return {device.get(), pipeline, vkDestroyPipeline};
}

}  // namespace toco::vulkan
