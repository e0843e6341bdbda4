#include "runtime/vulkan/draw_pipelines.h"

#include <array>
#include <cstddef>

#include "runtime/vulkan/abilities.h"
#include "runtime/vulkan/layouts.h"
#include "vm/shader.h"

namespace toco::vulkan {
namespace {

constexpr std::uint32_t quad_vertex[] = {
#include "quad.vert.inc"
};
constexpr std::uint32_t quad_fragment[] = {
#include "quad.frag.inc"
};
constexpr std::uint32_t stamps_vertex[] = {
#include "stamps.vert.inc"
};
constexpr std::uint32_t tiles_fragment[] = {
#include "tiles.frag.inc"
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

/// With more pipelines than this, those of shaders are kept only while each frame draws them.
constexpr std::size_t kept_pipelines = 64;

/// Each covers several of `Quad`'s fields.
constexpr std::array<VkVertexInputAttributeDescription, 5> attributes{{
    {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, center)},
    {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, axis)},
    {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Quad, mapping)},
    {3, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(Quad, texels)},
    {4, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(Quad, radius)},
}};

Shaders shaders_for(const Draw& draw) {
  const auto triangles = [](std::span<const std::uint32_t> vertex, std::span<const std::uint32_t> fragment) {
    return Shaders{
        .vertex_code = vertex, .fragment_code = fragment, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  };
  Shaders quads{.vertex_code = quad_vertex,
                .fragment_code = quad_fragment,
                .binding = {0, sizeof(Quad), VK_VERTEX_INPUT_RATE_INSTANCE},
                .attributes = attributes,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  switch (draw.kind) {
    case Draw::Kind::Quads:
    case Draw::Kind::Textured: break;
    case Draw::Kind::Tiles: quads.fragment_code = tiles_fragment; break;
    case Draw::Kind::Stamps: return triangles(stamps_vertex, quad_fragment);
    case Draw::Kind::Points: return triangles(points_vertex, points_fragment);
    case Draw::Kind::Shader: return triangles(cover_vertex, draw.shader->code().spirv);
  }
  return quads;
}

}  // namespace

DrawPipelines::DrawPipelines(const Device& device)
    : device_(&device), texture_(device, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {}

const compute::Pipelines::Layout& DrawPipelines::layout(std::size_t buffers) {
  if (const auto found = layouts_.find(buffers); found != layouts_.end()) return found->second;
  compute::Pipelines::Layout made{buffers,
                                  make_set_layout(device_->get(), operand_bindings(buffers, stages))};
  const std::array sets{made.set.get(), texture_.layout().get()};
  made.pipeline = make_pipeline_layout(device_->get(), sets, {stages, 0, sizeof(Push)});
  return layouts_[buffers] = std::move(made);
}

const DrawPipelines::Pipeline& DrawPipelines::find(const Draw& draw, VkRenderPass pass, bool opaque) {
  const Shader* shader = draw.shader.get();
  Known& known =
      known_[{pass, draw.kind, draw.blend, draw.gradient, shader != nullptr ? shader->signature().id : 0}];
  known.last_frame = frame_;
  if (known.pipeline.layout != nullptr) return known.pipeline;
  if (shader != nullptr) require_abilities(*device_, *shader);
  Shaders shaders = shaders_for(draw);
  shaders.constants = {draw.kind == Draw::Kind::Textured || draw.kind == Draw::Kind::Stamps, draw.gradient};
  shaders.blend = draw.blend;
  shaders.opaque = opaque;
  const compute::Pipelines::Layout& shared = layout(shader != nullptr ? shader->signature().arrays : 2);
  return known.pipeline = {&shared, blended_pipeline(*device_, shared.pipeline.get(), pass, shaders)};
}

void DrawPipelines::start_frame() {
  if (known_.size() > kept_pipelines) {
    std::erase_if(known_, [&](const auto& entry) {
      return std::get<Draw::Kind>(entry.first) == Draw::Kind::Shader && entry.second.last_frame != frame_;
    });
  }
  ++frame_;
}

}  // namespace toco::vulkan
