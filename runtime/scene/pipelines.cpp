#include "runtime/scene/pipelines.h"

#include <array>
#include <vector>

#include "runtime/scene/jobs.h"
#include "runtime/scene/scene.h"
#include "runtime/vulkan/abilities.h"
#include "runtime/vulkan/graphics_pipeline.h"
#include "runtime/vulkan/layouts.h"

namespace toco::scene {
namespace {

constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// A program's shader is forgotten after this many frames without it, as after an edit.
constexpr std::uint64_t kept_frames = 36'000;
/// With more pipelines than this, it is kept only while each frame draws it.
constexpr std::size_t kept_pipelines = 256;

VkPipelineColorBlendAttachmentState blending(Mix mix) {
  const bool over = mix == Mix::Over;
  return {.blendEnable = mix == Mix::Replace ? VK_FALSE : VK_TRUE,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = over ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_SRC_ALPHA,
          .srcAlphaBlendFactor = over ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ZERO,
          .dstAlphaBlendFactor = over ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                            VK_COLOR_COMPONENT_A_BIT};
}

std::uint32_t colors_in(Step step) {
  if (step == Step::Shadows) return 0;
  return step == Step::Surfaces ? 3 : 1;
}

}  // namespace

Pipelines::Pipelines(const vulkan::Device& device, const Targets& targets)
    : device_(&device), targets_(&targets) {
  std::vector<VkDescriptorSetLayoutBinding> bindings{{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, both_stages}};
  for (std::uint32_t k = 1; k <= images_in_set; ++k)
    bindings.push_back({k, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT});
  bindings.push_back({images_in_set + 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT});
  scene_set_ = vulkan::make_set_layout(device.get(), bindings);
}

const compute::Pipelines::Layout& Pipelines::layout(std::size_t arrays) {
  if (const auto found = layouts_.find(arrays); found != layouts_.end()) return found->second;
  const vulkan::Bindings bindings = vulkan::operand_bindings(arrays, VK_SHADER_STAGE_FRAGMENT_BIT);
  compute::Pipelines::Layout made{arrays, vulkan::make_set_layout(device_->get(), bindings)};
  const std::array sets{made.set.get(), scene_set_.get()};
  made.pipeline = vulkan::make_pipeline_layout(device_->get(), sets, {both_stages, 0, sizeof(Finish)});
  return layouts_[arrays] = std::move(made);
}

const Pipelines::Pipeline& Pipelines::get(const Recipe& recipe, const Shader* shader) {
  Known& known = known_[{recipe, shader != nullptr ? shader->signature().id : 0}];
  known.last_frame = frame_;
  if (known.pipeline.layout == nullptr) known.pipeline = make(recipe, shader);
  return known.pipeline;
}

void Pipelines::start_frame() {
  const std::uint64_t grace = known_.size() > kept_pipelines ? 0 : kept_frames;
  std::erase_if(known_, [&](const auto& entry) {
    return entry.first.second != 0 && entry.second.last_frame + grace < frame_;
  });
  ++frame_;
}

Pipelines::Pipeline Pipelines::make(const Recipe& recipe, const Shader* shader) {
  if (shader != nullptr) vulkan::require_abilities(*device_, *shader);
  const JobInfo job = info_of(recipe);
  const Source& source = job.source;
  const VkSpecializationMapEntry entry{0, 0, sizeof recipe.features};
  const std::array<VkVertexInputBindingDescription, 2> buffers{
      {{0, source.instance_bytes, VK_VERTEX_INPUT_RATE_INSTANCE},
       {1, sizeof(assets::Vertex), VK_VERTEX_INPUT_RATE_VERTEX}}};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = job.step == Step::Lighting ? VK_FALSE : VK_TRUE,
      .depthCompareOp = job.depth};
  const std::array mixes{blending(job.mix), blending(job.mix), blending(job.mix)};
  const compute::Pipelines::Layout& shared = layout(shader != nullptr ? shader->signature().arrays : 0);
  const vulkan::GraphicsPipeline wanted{
      .vertex_code = source.vertex_code,
      .fragment_code = shader != nullptr ? Words(shader->code().spirv) : job.fragment_code,
      .constants = {1, &entry, sizeof recipe.features, &recipe.features},
      .buffers = std::span(buffers).first((source.instance_bytes > 0 ? 1U : 0U) + (source.is_mesh ? 1U : 0U)),
      .attributes = source.attributes,
      .topology = source.is_mesh ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
      .culled = recipe.two_sided ? 0 : source.culled,
      .front = recipe.mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .depth = &depth,
      .blends = std::span(mixes).first(colors_in(job.step)),
      .layout = shared.pipeline.get(),
      .pass = targets_->pass(job.step)};
  return {&shared, vulkan::make_pipeline(*device_, wanted)};
}

}  // namespace toco::scene
