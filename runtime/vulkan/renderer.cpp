#include "runtime/vulkan/renderer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "runtime/compute/vulkan_gpu.h"

namespace toco::vulkan {
namespace {

constexpr VkDeviceSize smallest_buffer = 1 << 16;

VkExtent2D extent_of(PixelSize size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

VkRect2D canvas_of(const DrawList& list) {
  return {{static_cast<int>(list.clip_origin.x), static_cast<int>(list.clip_origin.y)},
          extent_of(list.clip_size)};
}

VkRect2D area_of(const Quad& quad) {
  return {
      {static_cast<int>(quad.center[0] - quad.half_size[0]),
       static_cast<int>(quad.center[1] - quad.half_size[1])},
      {static_cast<std::uint32_t>(2 * quad.half_size[0]), static_cast<std::uint32_t>(2 * quad.half_size[1])}};
}

VkClearValue opaque(Rgba color) {
  const auto channel = [&](unsigned shift) { return static_cast<float>(color >> shift & 0xffU) / 255; };
  return {.color = {.float32 = {channel(24), channel(16), channel(8), 1}}};
}

}  // namespace

Renderer::Renderer(const Device& device, VkFormat format, VkImageLayout final_layout)
    : device_(&device),
      pass_(clearing_pass(device, format, final_layout)),
      pipelines_(device, pass_.get()),
      descriptors_(device) {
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
  words_ = Buffer(*device_, size,
                  VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                  Buffer::Place::Device);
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
                               .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 1,
                       &copied, 0, nullptr, 0, nullptr);
}

const DrawPipelines::Pipeline& Renderer::pipeline_for(const OwnDraw& draw) {
  if (draw.kind == OwnDraw::Kind::Shader) return pipelines_.shading(*draw.shader);
  return draw.kind == OwnDraw::Kind::Points ? pipelines_.points() : pipelines_.quads();
}

/// An empty block gets a few words that mean nothing.
compute::Range Renderer::range_of(const Block& block) const {
  if (block.lease == nullptr)
    return {words_.get(), block.first * sizeof(std::uint32_t),
            std::max<std::size_t>(block.words, 1) * sizeof(std::uint32_t)};
  compute::Range range = block.lease->gpu->share(block.lease->buffer);
  range.range = std::min<VkDeviceSize>(range.range, device_->properties().limits.maxStorageBufferRange);
  return range;
}

void Renderer::bind(VkCommandBuffer commands, const DrawPipelines::Pipeline& pipeline, PixelSize size,
                    std::span<const compute::Range> ranges) {
  const std::array floats{static_cast<float>(size.width), static_cast<float>(size.height)};
  VkPipelineLayout layout = pipeline.layout->pipeline.get();
  VkDescriptorSet set = descriptors_.take(*pipeline.layout, ranges);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle.get());
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof floats, floats.data());
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
}

void Renderer::draw_own(VkCommandBuffer commands, const DrawList& list, const OwnDraw& draw) {
  std::vector ranges{range_of(draw.uniforms)};
  for (const Block& block : draw.arrays) {
    // What was on a device that has failed is missing until the next tick.
    if (block.lease != nullptr && block.lease->gpu == nullptr) return;
    ranges.push_back(range_of(block));
  }
  bind(commands, pipeline_for(draw), list.size, ranges);
  const VkRect2D area = draw.kind == OwnDraw::Kind::Shader ? area_of(list.quads[draw.quad]) : canvas_of(list);
  vkCmdSetScissor(commands, 0, 1, &area);
  switch (draw.kind) {
    case OwnDraw::Kind::Image: return vkCmdDraw(commands, 4, 1, 0, static_cast<std::uint32_t>(draw.quad));
    case OwnDraw::Kind::Points:
      return vkCmdDraw(commands, static_cast<std::uint32_t>(3 * draw.arrays[0].length), 1, 0, 0);
    case OwnDraw::Kind::Shader: return vkCmdDraw(commands, 3, 1, 0, 0);
  }
}

void Renderer::draw_all(VkCommandBuffer commands, const DrawList& list) {
  const VkViewport viewport{0, 0, static_cast<float>(list.size.width), static_cast<float>(list.size.height),
                            0, 1};
  VkBuffer quads = quads_.get();
  const VkDeviceSize start = 0;
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdBindVertexBuffers(commands, 0, 1, &quads, &start);

  std::size_t next = 0;
  const auto draw_quads_until = [&](std::size_t end, const VkRect2D& area) {
    if (end == next) return;
    bind(commands, pipelines_.quads(), list.size,
         std::array{range_of({}), compute::Range{words_.get(), 0, VK_WHOLE_SIZE}});
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdDraw(commands, 4, static_cast<std::uint32_t>(end - next), 0, static_cast<std::uint32_t>(next));
    next = end;
  };
  for (const OwnDraw& draw : list.own_draws) {
    draw_quads_until(draw.quad, canvas_of(list));
    draw_own(commands, list, draw);
    ++next;
  }
  draw_quads_until(list.quads.size() - list.overlay_quads, canvas_of(list));
  draw_quads_until(list.quads.size(), {{0, 0}, extent_of(list.size)});
}

void Renderer::record(VkCommandBuffer commands, VkFramebuffer target, const DrawList& list) {
  descriptors_.start_over();
  descriptors_.forget_contents();
  pipelines_.start_frame();
  upload(commands, list);

  const VkClearValue background = opaque(list.background);
  const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass_.get(),
                                   .framebuffer = target,
                                   .renderArea = {{0, 0}, extent_of(list.size)},
                                   .clearValueCount = 1,
                                   .pClearValues = &background};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  draw_all(commands, list);
  vkCmdEndRenderPass(commands);
}

}  // namespace toco::vulkan
