#include "runtime/vulkan/renderer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "runtime/compute/vulkan_gpu.h"
#include "runtime/scene/scene_renderer.h"

namespace toco::vulkan {
namespace {

constexpr VkDeviceSize smallest_buffer = 1 << 16;

VkRect2D area_of(const Box& pixels) {
  return {{static_cast<int>(pixels.low.x), static_cast<int>(pixels.low.y)},
          {static_cast<std::uint32_t>(pixels.size().x), static_cast<std::uint32_t>(pixels.size().y)}};
}

VkClearValue premultiplied(Rgba color) {
  const auto channel = [&](unsigned shift) { return static_cast<float>(color >> shift & 0xffU) / 255; };
  const float alpha = channel(0);
  return {.color = {.float32 = {channel(24) * alpha, channel(16) * alpha, channel(8) * alpha, alpha}}};
}

std::array<float, 2> floats_of(PixelSize size) {
  return {static_cast<float>(size.width), static_cast<float>(size.height)};
}

}  // namespace

Renderer::Renderer(const Device& device, VkFormat format, VkImageLayout final_layout)
    : device_(&device),
      pass_(clearing_pass(device, format, final_layout)),
      pipelines_(device),
      descriptors_(device),
      textures_(device),
      scenes_(std::make_unique<scene::SceneRenderer>(device)) {
  reserve(smallest_buffer, smallest_buffer);
}

Renderer::~Renderer() = default;

Handle<VkFramebuffer> Renderer::framebuffer(VkImageView view, PixelSize size) const {
  return make_framebuffer(*device_, pass_.get(), view, size);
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

/// An empty block gets a few words that mean nothing.
compute::Range Renderer::range_of(const Block& block) const {
  if (block.lease == nullptr)
    return {words_.get(), block.first * sizeof(std::uint32_t),
            std::max<std::size_t>(block.words, 1) * sizeof(std::uint32_t)};
  compute::Range range = block.lease->gpu->share(block.lease->buffer);
  range.range = std::min<VkDeviceSize>(range.range, device_->properties().limits.maxStorageBufferRange);
  return range;
}

/// False if it cannot be drawn.
bool Renderer::bind(VkCommandBuffer commands, const DrawList& list, const Pass& pass, const Draw& draw) {
  const compute::Range all_words{words_.get(), 0, VK_WHOLE_SIZE};
  std::vector ranges{range_of(draw.uniforms)};
  if (draw.shader == nullptr) ranges.resize(draw.arrays.empty() ? 3 : 2, all_words);
  for (const Block& block : draw.arrays) {
    // What was on a device that has failed is missing until the next tick.
    if (block.lease != nullptr && block.lease->gpu == nullptr) return false;
    ranges.push_back(range_of(block));
  }
  const bool last = &pass == &list.passes.back();
  const DrawPipelines::Pipeline& pipeline =
      pipelines_.find(draw, last ? pass_.get() : textures_.pass(), last);
  const TextureSource& source = list.textures[draw.texture];
  const TextureStore::Texture& texture = textures_.find(commands, source);
  const DrawPipelines::Push push{floats_of(pass.size), floats_of(source.size),
                                 static_cast<float>(texture.levels - 1)};
  const std::array sets{descriptors_.take(*pipeline.layout, ranges), texture.descriptor.get()};
  VkPipelineLayout layout = pipeline.layout->pipeline.get();
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle.get());
  vkCmdPushConstants(commands, layout, DrawPipelines::stages, 0, sizeof push, &push);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, sets.size(), sets.data(), 0,
                          nullptr);
  return true;
}

void Renderer::draw_all(VkCommandBuffer commands, const DrawList& list, const Pass& pass) {
  const auto [width, height] = floats_of(pass.size);
  const VkViewport viewport{0, 0, width, height, 0, 1};
  VkBuffer quads = quads_.get();
  const VkDeviceSize start = 0;
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdBindVertexBuffers(commands, 0, 1, &quads, &start);
  for (const Draw& draw : pass.draws) {
    if (!bind(commands, list, pass, draw)) continue;
    const VkRect2D area = area_of(draw.clip);
    vkCmdSetScissor(commands, 0, 1, &area);
    const auto count = static_cast<std::uint32_t>(draw.count);
    switch (draw.kind) {
      case Draw::Kind::Quads:
      case Draw::Kind::Textured:
      case Draw::Kind::Tiles: vkCmdDraw(commands, 4, count, 0, static_cast<std::uint32_t>(draw.first)); break;
      case Draw::Kind::Stamps: vkCmdDraw(commands, 6 * count, 1, 0, 0); break;
      case Draw::Kind::Points: vkCmdDraw(commands, 3 * count, 1, 0, 0); break;
      case Draw::Kind::Shader: vkCmdDraw(commands, 3, 1, 0, 0); break;
    }
  }
}

void Renderer::record(VkCommandBuffer commands, VkFramebuffer target, const DrawList& list) {
  descriptors_.start_over();
  descriptors_.forget_contents();
  pipelines_.start_frame();
  textures_.start_frame(list.passes.size() - 1);
  scenes_->start_frame();
  upload(commands, list);
  for (const TextureSource& source : list.textures) {
    if (source.kind != TextureSource::Kind::Pass) textures_.find(commands, source);
  }

  for (std::size_t k = 0; k < list.passes.size(); ++k) {
    const Pass& pass = list.passes[k];
    if (pass.scene != nullptr) {
      textures_.show(k, scenes_->record(commands, *pass.scene, pass.size, list.patience).view);
      continue;
    }
    const bool last = k + 1 == list.passes.size();
    const VkClearValue background = premultiplied(pass.background);
    const VkRenderPassBeginInfo begin{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = last ? pass_.get() : textures_.pass(),
        .framebuffer = last ? target : textures_.target(k, pass.size).framebuffer.get(),
        .renderArea = {{0, 0}, extent_of(pass.size)},
        .clearValueCount = 1,
        .pClearValues = &background};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    draw_all(commands, list, pass);
    vkCmdEndRenderPass(commands);
  }
}

}  // namespace toco::vulkan
