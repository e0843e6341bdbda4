#include "runtime/vulkan/quad_pipeline.h"

#include <array>
#include <cstddef>

#include "runtime/draw/draw_list.h"
#include "runtime/vulkan/pipeline.h"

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

}  // namespace

Handle<VkPipeline> quad_pipeline(const Device& device, VkPipelineLayout layout, VkRenderPass pass) {
  return blended_pipeline(device, layout, pass,
                          {.vertex_code = vertex_code,
                           .fragment_code = fragment_code,
                           .binding = {0, sizeof(Quad), VK_VERTEX_INPUT_RATE_INSTANCE},
                           .attributes = attributes,
                           .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP});
}

}  // namespace toco::vulkan
