#include "runtime/vulkan/draw_pipelines.h"

#include <fmt/core.h>

#include <array>
#include <cstddef>

#include "runtime/draw/draw_list.h"
#include "vm/error.h"
#include "vm/shader.h"

namespace toco::vulkan {
namespace {

constexpr std::uint32_t quad_vertex[] = {
#include "quad.vert.inc"
};
constexpr std::uint32_t quad_fragment[] = {
#include "quad.frag.inc"
};
constexpr std::uint32_t points_vertex[] = {
#include "points.vert.inc"
};
constexpr std::uint32_t points_fragment[] = {
#include "points.frag.inc"
};
constexpr std::uint32_t cover_vertex[] = {
#include "cover.vert.inc"
};

/// More shaders than this are kept only while each frame draws them.
constexpr std::size_t kept_shadings = 32;

/// Each of the first four covers several of `Quad`'s fields.
constexpr std::array<VkVertexInputAttributeDescription, 5> attributes{{
    {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, center)},
    {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, axis)},
    {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, mapping)},
    {3, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(Quad, texels)},
    {4, 0, VK_FORMAT_R8_UINT, offsetof(Quad, fill)},
}};

void require_abilities(const Device& device, const Shader& shader) {
  const auto refuse = [&](std::string_view need) {
    throw Error(
        fmt::format("a shader needs {}, which this GPU ({}) lacks", need, device.properties().deviceName));
  };
  if ((shader.code().needs & kernels::NeedInt64) != 0 && !device.abilities().int64)
    refuse("64-bit integers (as `sin`, `cos` and `tan` do)");
  if ((shader.code().needs & kernels::NeedFloat64) != 0 && !device.abilities().float64)
    refuse("64-bit floats");
  if (shader.signature().arrays > device.properties().limits.maxPerStageDescriptorStorageBuffers)
    refuse(fmt::format("room for {} arrays", shader.signature().arrays));
}

}  // namespace

const compute::Pipelines::Layout& DrawPipelines::layout(std::size_t buffers) {
  if (const auto found = layouts_.find(buffers); found != layouts_.end()) return found->second;
  constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  std::vector<VkDescriptorSetLayoutBinding> bindings{{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages}};
  for (std::uint32_t k = 1; k <= buffers; ++k)
    bindings.push_back({k, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stages});
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                             .pBindings = bindings.data()};
  compute::Pipelines::Layout made{
      buffers, vulkan::make(device_->get(), vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info,
                            "create a descriptor set layout")};
  made.pipeline = pipeline_layout(*device_, made.set);
  return layouts_[buffers] = std::move(made);
}

DrawPipelines::Pipeline DrawPipelines::make(std::size_t buffers, const Shaders& shaders) {
  const compute::Pipelines::Layout& shared = layout(buffers);
  return {&shared, blended_pipeline(*device_, shared.pipeline.get(), pass_, shaders)};
}

const DrawPipelines::Pipeline& DrawPipelines::quads() {
  if (quads_.layout != nullptr) return quads_;
  return quads_ = make(1, {.vertex_code = quad_vertex,
                           .fragment_code = quad_fragment,
                           .binding = {0, sizeof(Quad), VK_VERTEX_INPUT_RATE_INSTANCE},
                           .attributes = attributes,
                           .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP});
}

const DrawPipelines::Pipeline& DrawPipelines::points() {
  if (points_.layout != nullptr) return points_;
  return points_ = make(1, {.vertex_code = points_vertex,
                            .fragment_code = points_fragment,
                            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST});
}

const DrawPipelines::Pipeline& DrawPipelines::shading(const Shader& shader) {
  Shading& known = shadings_[shader.signature().id];
  known.last_frame = frame_;
  if (known.pipeline.layout != nullptr) return known.pipeline;
  require_abilities(*device_, shader);
  return known.pipeline = make(shader.signature().arrays, {.vertex_code = cover_vertex,
                                                           .fragment_code = shader.code().spirv,
                                                           .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST});
}

void DrawPipelines::start_frame() {
  if (shadings_.size() > kept_shadings)
    std::erase_if(shadings_, [&](const auto& entry) { return entry.second.last_frame != frame_; });
  ++frame_;
}

}  // namespace toco::vulkan
