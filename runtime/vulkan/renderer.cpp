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

VkExtent2D extent_of(PixelSize size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

VkClearValue opaque(Rgba color) {
  const auto channel = [&](unsigned shift) { return static_cast<float>(color >> shift & 0xffU) / 255; };
  return {.color = {.float32 = {channel(24), channel(16), channel(8), 1}}};
}

}  // namespace

Renderer::Renderer(const Device& device, VkFormat format, VkImageLayout final_layout)
    : device_(&device),
      pass_(clearing_pass(device, format, final_layout)),
      texels_(device, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER),
      layout_(pipeline_layout(device, texels_)) {
  pipeline_ = quad_pipeline(device, layout_.get(), pass_.get());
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
                                   .dstSet = texels_.get(),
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
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1, texels_.address(),
                            0, nullptr);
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
