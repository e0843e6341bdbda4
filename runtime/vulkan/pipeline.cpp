#include "runtime/vulkan/pipeline.h"

#include <array>
#include <utility>

#include "runtime/draw/picture.h"
#include "runtime/vulkan/graphics_pipeline.h"
#include "runtime/vulkan/layouts.h"

namespace toco::vulkan {
namespace {

/// Light that is added, taken away or multiplied leaves the target's alpha alone.
VkPipelineColorBlendAttachmentState blending(Blend blend, bool opaque) {
  constexpr VkBlendFactor zero = VK_BLEND_FACTOR_ZERO;
  constexpr VkBlendFactor one = VK_BLEND_FACTOR_ONE;
  constexpr VkBlendFactor covered = VK_BLEND_FACTOR_SRC_ALPHA;
  constexpr VkBlendFactor uncovered = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  const auto state = [&](VkBlendFactor color, VkBlendFactor behind, VkBlendFactor alpha,
                         VkBlendFactor alpha_behind) {
    return VkPipelineColorBlendAttachmentState{
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = color,
        .dstColorBlendFactor = behind,
        .colorBlendOp = blend == Blend::Subtract ? VK_BLEND_OP_REVERSE_SUBTRACT : VK_BLEND_OP_ADD,
        .srcAlphaBlendFactor = opaque ? zero : alpha,
        .dstAlphaBlendFactor = opaque ? one : alpha_behind,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                          VK_COLOR_COMPONENT_A_BIT};
  };
  switch (blend) {
    case Blend::Normal: break;
    case Blend::Add:
    case Blend::Subtract: return state(one, one, zero, one);
    case Blend::Multiply: return state(VK_BLEND_FACTOR_DST_COLOR, uncovered, zero, one);
    case Blend::Screen: return state(one, VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR, zero, one);
    case Blend::Erase: return state(zero, uncovered, zero, uncovered);
    case Blend::Mask: return state(zero, covered, zero, covered);
  }
  return state(one, uncovered, one, uncovered);
}

}  // namespace

Descriptor::Descriptor(const Device& device, VkDescriptorType type) {
  const VkDescriptorSetLayoutBinding binding{0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
  layout_ = make_set_layout(device.get(), {binding});
  SetPool made = make_sets(device.get(), layout_.get(), 1, {{type, 1}});
  pool_ = std::move(made.pool);
  set_ = made.sets.front();
}

Handle<VkPipelineLayout> pipeline_layout(const Device& device, const Handle<VkDescriptorSetLayout>& set) {
  const VkPushConstantRange target_size{VK_SHADER_STAGE_VERTEX_BIT, 0, 2 * sizeof(float)};
  return make_pipeline_layout(device.get(), {set.address(), 1}, target_size);
}

Handle<VkRenderPass> clearing_pass(const Device& device, VkFormat format, VkImageLayout final_layout,
                                   VkImageLayout initial_layout) {
  const VkAttachmentDescription attachment{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                           .initialLayout = initial_layout,
                                           .finalLayout = final_layout};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &color};

  constexpr VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkPipelineStageFlags readers =
      VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
  const std::array<VkSubpassDependency, 2> dependencies{{
      {.srcSubpass = VK_SUBPASS_EXTERNAL,
       .dstSubpass = 0,
       .srcStageMask = output | readers,
       .dstStageMask = output,
       .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
      {.srcSubpass = 0,
       .dstSubpass = VK_SUBPASS_EXTERNAL,
       .srcStageMask = output,
       .dstStageMask = readers,
       .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
       .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_SHADER_READ_BIT},
  }};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1,
                                    .pAttachments = &attachment,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = dependencies.size(),
                                    .pDependencies = dependencies.data()};
  return make(device.get(), vkCreateRenderPass, vkDestroyRenderPass, info, "create a render pass");
}

Handle<VkFramebuffer> make_framebuffer(const Device& device, VkRenderPass pass, VkImageView view,
                                       PixelSize size) {
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass,
                                     .attachmentCount = 1,
                                     .pAttachments = &view,
                                     .width = extent_of(size).width,
                                     .height = extent_of(size).height,
                                     .layers = 1};
  return make(device.get(), vkCreateFramebuffer, vkDestroyFramebuffer, info, "create a framebuffer");
}

Handle<VkPipeline> blended_pipeline(const Device& device, VkPipelineLayout layout, VkRenderPass pass,
                                    const Shaders& shaders) {
  constexpr std::array<VkSpecializationMapEntry, 2> entries{
      {{0, 0, sizeof(VkBool32)}, {1, sizeof(VkBool32), sizeof(VkBool32)}}};
  const std::array over{blending(shaders.blend, shaders.opaque)};
  return make_pipeline(device, {.vertex_code = shaders.vertex_code,
                                .fragment_code = shaders.fragment_code,
                                .constants = {entries.size(), entries.data(), sizeof shaders.constants,
                                              shaders.constants.data()},
                                .buffers = {&shaders.binding, shaders.attributes.empty() ? 0U : 1U},
                                .attributes = shaders.attributes,
                                .topology = shaders.topology,
                                .blends = over,
                                .layout = layout,
                                .pass = pass});
}

}  // namespace toco::vulkan
