#pragma once

#include "runtime/vulkan/device.h"

namespace toco::vulkan {

/// The pipeline of `quad.vert` and `quad.frag`. It takes `Quad`s as instances from vertex buffer 0, and
/// blends colours whose alpha is multiplied in. Its viewport and scissor are dynamic.
Handle<VkPipeline> quad_pipeline(const Device& device, VkPipelineLayout layout, VkRenderPass pass);

}  // namespace toco::vulkan
