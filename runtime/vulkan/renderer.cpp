#include "runtime/vulkan/renderer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "runtime/vulkan/quad_pipeline.h"

namespace toco::vulkan {
namespace {

constexpr VkDeviceSize smallest_buffer = 1 << 16;

Handle<VkRenderPass> render_pass(const Device& device, VkFormat format, VkImageLayout final_layout) {
  const VkAttachmentDescription attachment{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                           .initialLayout = VK_IMAGE_LAYOUT_UNDEFINED,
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

VkExtent2D extent_of(PixelSize size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

VkClearValue opaque(Rgba color) {
  const auto channel = [&](unsigned shift) { return static_cast<float>(color >> shift & 0xffU) / 255; };
  return {.color = {.float32 = {channel(24), channel(16), channel(8), 1}}};
}

}  // namespace

Renderer::Renderer(const Device& device, VkFormat format, VkImageLayout final_layout)
    : device_(&device), pass_(render_pass(device, format, final_layout)) {
  const VkDescriptorSetLayoutBinding texels{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT};
  const VkDescriptorSetLayoutCreateInfo set_layout{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &texels};
  set_layout_ = make(device.get(), vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set_layout,
                     "create a descriptor set layout");

  const VkPushConstantRange target_size{VK_SHADER_STAGE_VERTEX_BIT, 0, 2 * sizeof(float)};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = set_layout_.address(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &target_size};
  layout_ =
      make(device.get(), vkCreatePipelineLayout, vkDestroyPipelineLayout, layout, "create a pipeline layout");
  pipeline_ = quad_pipeline(device, layout_.get(), pass_.get());

  const VkDescriptorPoolSize pool_size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &pool_size};
  pool_ =
      make(device.get(), vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "create a descriptor pool");
  const VkDescriptorSetAllocateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool_.get(),
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = set_layout_.address()};
  check(vkAllocateDescriptorSets(device.get(), &set, &set_), "allocate a descriptor set");
  reserve(smallest_buffer, smallest_buffer);
}

Handle<VkFramebuffer> Renderer::framebuffer(VkImageView view, PixelSize size) const {
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass_.get(),
                                     .attachmentCount = 1,
                                     .pAttachments = &view,
                                     .width = extent_of(size).width,
                                     .height = extent_of(size).height,
                                     .layers = 1};
  return make(device_->get(), vkCreateFramebuffer, vkDestroyFramebuffer, info, "create a framebuffer");
}

void Renderer::reserve(VkDeviceSize quad_bytes, VkDeviceSize word_bytes) {
  if (quad_bytes > quads_.size()) {
    quads_ =
        Buffer(*device_, std::bit_ceil(quad_bytes), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, Buffer::Place::Upload);
  }
  if (word_bytes <= words_.size()) return;
  const VkDeviceSize size = std::bit_ceil(word_bytes);
  staged_words_ = Buffer(*device_, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Buffer::Place::Upload);
  words_ = Buffer(*device_, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                  Buffer::Place::Device);
  const VkDescriptorBufferInfo buffer{words_.get(), 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set_,
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                   .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device_->get(), 1, &write, 0, nullptr);
}

void Renderer::upload(VkCommandBuffer commands, const DrawList& list) {
  const auto quads = std::as_bytes(std::span(list.quads));
  const auto words = std::as_bytes(std::span(list.words));
  reserve(quads.size(), words.size());
  if (!quads.empty()) std::memcpy(quads_.data(), quads.data(), quads.size());
  if (words.empty()) return;

  std::memcpy(staged_words_.data(), words.data(), words.size());
  const VkBufferCopy region{.size = words.size()};
  vkCmdCopyBuffer(commands, staged_words_.get(), words_.get(), 1, &region);
  const VkMemoryBarrier copied{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_SHADER_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 1,
                       &copied, 0, nullptr, 0, nullptr);
}

void Renderer::record(VkCommandBuffer commands, VkFramebuffer target, const DrawList& list) {
  upload(commands, list);

  const VkClearValue background = opaque(list.background);
  const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass_.get(),
                                   .framebuffer = target,
                                   .renderArea = {{0, 0}, extent_of(list.size)},
                                   .clearValueCount = 1,
                                   .pClearValues = &background};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  if (!list.quads.empty()) {
    const std::array size{static_cast<float>(list.size.width), static_cast<float>(list.size.height)};
    const VkViewport viewport{0, 0, size[0], size[1], 0, 1};
    const VkRect2D canvas{{static_cast<int>(list.clip_origin.x), static_cast<int>(list.clip_origin.y)},
                          extent_of(list.clip_size)};
    VkBuffer quads = quads_.get();
    const VkDeviceSize start = 0;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &canvas);
    vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof size, size.data());
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1, &set_, 0,
                            nullptr);
    vkCmdBindVertexBuffers(commands, 0, 1, &quads, &start);
    const auto clipped = static_cast<std::uint32_t>(list.quads.size() - list.overlay_quads);
    vkCmdDraw(commands, 4, clipped, 0, 0);
    if (list.overlay_quads > 0) {
      vkCmdSetScissor(commands, 0, 1, &pass.renderArea);
      vkCmdDraw(commands, 4, static_cast<std::uint32_t>(list.overlay_quads), 0, clipped);
    }
  }
  vkCmdEndRenderPass(commands);
}

}  // namespace toco::vulkan
