#pragma once

#include <cstdint>
#include <span>

#include "runtime/vulkan/device.h"

namespace toco::vulkan {

/// All in which our graphics pipelines differ. Each takes one sample, and has a dynamic viewport and scissor.
struct GraphicsPipeline {
  std::span<const std::uint32_t> vertex_code;
  std::span<const std::uint32_t> fragment_code;  ///< Empty if only depth is written.
  VkSpecializationInfo constants{};
  std::span<const VkVertexInputBindingDescription> buffers;
  std::span<const VkVertexInputAttributeDescription> attributes;
  VkPrimitiveTopology topology{};
  VkCullModeFlags culled = VK_CULL_MODE_NONE;
  VkFrontFace front = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  const VkPipelineDepthStencilStateCreateInfo* depth = nullptr;
  std::span<const VkPipelineColorBlendAttachmentState> blends;  ///< One for each colour of the pass.
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkRenderPass pass = VK_NULL_HANDLE;
};

Handle<VkPipeline> make_pipeline(const Device& device, const GraphicsPipeline& wanted);

}  // namespace toco::vulkan
