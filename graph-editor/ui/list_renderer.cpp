#include "graph-editor/ui/list_renderer.h"

#include <xxhash.h>

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include "imgui.vert.inc"
};
constexpr std::uint32_t fragment_code[] = {
#include "imgui.frag.inc"
};
constexpr std::array<VkVertexInputAttributeDescription, 3> attributes{{
    {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
    {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
    {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)},
}};

constexpr VkImageLayout presentable = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
constexpr Rect nowhere{{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};

const Texture& texture_of(const ImDrawCmd& command) {
  return *static_cast<const Texture*>(command.TextureId);
}

Rect clip_of(const ImDrawCmd& command) {
  return {{command.ClipRect.x, command.ClipRect.y}, {command.ClipRect.z, command.ClipRect.w}};
}

Rect common(const Rect& a, const Rect& b) {
  if (!a.overlaps(b)) return nowhere;
  return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
          {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

VkRect2D whole_pixels(const Rect& area) {
  const auto side = [](float low, float high) {
    return static_cast<std::uint32_t>(std::max(0, static_cast<int>(high) - static_cast<int>(low)));
  };
  return {{static_cast<int>(area.min.x), static_cast<int>(area.min.y)},
          {side(area.min.x, area.max.x), side(area.min.y, area.max.y)}};
}

std::uint64_t hash_of(const ImDrawList& list) {
  std::uint64_t hash = XXH3_64bits(list.VtxBuffer.Data, list.VtxBuffer.size_in_bytes());
  hash = XXH3_64bits_withSeed(list.IdxBuffer.Data, list.IdxBuffer.size_in_bytes(), hash);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    hash = XXH3_64bits_withSeed(&command, sizeof command, hash ^ texture_of(command).version);
  }
  return hash;
}

Rect bounds_of(const ImDrawList& list) {
  Rect points = nowhere;
  for (const ImDrawVert& vertex : list.VtxBuffer) {
    points = points.joined({{vertex.pos.x, vertex.pos.y}, {vertex.pos.x, vertex.pos.y}});
  }
  Rect clips = nowhere;
  for (const ImDrawCmd& command : list.CmdBuffer) {
    if (command.ElemCount > 0) clips = clips.joined(clip_of(command));
  }
  const Rect both = common(points, clips);
  return {{std::floor(both.min.x), std::floor(both.min.y)}, {std::ceil(both.max.x), std::ceil(both.max.y)}};
}

void reserve(const vulkan::Device& device, vulkan::Buffer& buffer, std::size_t bytes,
             VkBufferUsageFlags usage) {
  if (bytes < buffer.size()) return;
  buffer = {device, std::bit_ceil(bytes + 1), usage, vulkan::Buffer::Place::Upload};
}

}  // namespace

ListRenderer::ListRenderer(const vulkan::Device& device, VkFormat format, const Textures& textures)
    : device_(&device),
      whole_pass_(vulkan::clearing_pass(device, format, presentable)),
      part_pass_(vulkan::clearing_pass(device, format, presentable, presentable)),
      layout_(vulkan::pipeline_layout(device, textures.fonts().descriptor.layout())),
      pipeline_(vulkan::blended_pipeline(device, layout_.get(), whole_pass_.get(),
                                         {.vertex_code = vertex_code,
                                          .fragment_code = fragment_code,
                                          .binding = {0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX},
                                          .attributes = attributes,
                                          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST})) {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

void ListRenderer::spoil(const Rect& area) {
  for (Rect& spoilt : spoilt_) spoilt = spoilt.joined(area);
}

bool ListRenderer::note(const ImDrawData& frame) {
  const auto count = static_cast<std::size_t>(frame.CmdListsCount);
  bool changed = count < layers_.size();
  for (std::size_t i = count; i < layers_.size(); ++i) spoil(layers_[i].bounds);
  layers_.resize(count, {0, nowhere});
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t hash = hash_of(*frame.CmdLists[i]);
    if (hash == layers_[i].hash) continue;
    spoil(layers_[i].bounds);
    layers_[i] = {hash, bounds_of(*frame.CmdLists[i])};
    spoil(layers_[i].bounds);
    changed = true;
  }
  return changed;
}

void ListRenderer::upload(const ImDrawData& frame, const Rect& area) {
  reserve(*device_, vertices_, frame.TotalVtxCount * sizeof(ImDrawVert), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  reserve(*device_, indices_, frame.TotalIdxCount * sizeof(ImDrawIdx), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
  std::byte* vertices = vertices_.data();
  std::byte* indices = indices_.data();
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (!layers_[i].bounds.overlaps(area)) continue;
    const ImDrawList& list = *frame.CmdLists[i];
    std::memcpy(vertices, list.VtxBuffer.Data, list.VtxBuffer.size_in_bytes());
    std::memcpy(indices, list.IdxBuffer.Data, list.IdxBuffer.size_in_bytes());
    vertices += list.VtxBuffer.size_in_bytes();
    indices += list.IdxBuffer.size_in_bytes();
  }
}

void ListRenderer::draw(VkCommandBuffer commands, const ImDrawData& frame, const Rect& area) {
  std::uint32_t first_index = 0;
  std::uint32_t first_vertex = 0;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (!layers_[i].bounds.overlaps(area)) continue;
    const ImDrawList& list = *frame.CmdLists[i];
    for (const ImDrawCmd& command : list.CmdBuffer) {
      if (command.ElemCount == 0 || !clip_of(command).overlaps(area)) continue;
      const VkRect2D scissor = whole_pixels(common(clip_of(command), area));
      vkCmdSetScissor(commands, 0, 1, &scissor);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 1,
                              texture_of(command).descriptor.address(), 0, nullptr);
      vkCmdDrawIndexed(commands, command.ElemCount, 1, first_index + command.IdxOffset,
                       static_cast<std::int32_t>(first_vertex + command.VtxOffset), 0);
    }
    first_index += list.IdxBuffer.Size;
    first_vertex += list.VtxBuffer.Size;
  }
}

void ListRenderer::record(VkCommandBuffer commands, const vulkan::Presenter::Target& target, PixelSize size,
                          const ImDrawData& frame) {
  const Rect all{{}, {static_cast<float>(size.width), static_cast<float>(size.height)}};
  if (target.index >= spoilt_.size()) spoilt_.resize(target.index + 1, all);
  const Rect spoilt = std::exchange(spoilt_[target.index], nowhere);
  if (target.kept && !spoilt.overlaps(all)) return;
  const Rect area = target.kept ? common(spoilt, all) : all;
  upload(frame, area);

  const ImVec4 color = ImGui::ColorConvertU32ToFloat4(theme::canvas);
  const VkClearValue background{.color = {.float32 = {color.x, color.y, color.z, 1}}};
  const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = target.kept ? part_pass_.get() : whole_pass_.get(),
                                   .framebuffer = target.framebuffer,
                                   .renderArea = whole_pixels(area),
                                   .clearValueCount = 1,
                                   .pClearValues = &background};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  const VkViewport viewport{0, 0, all.max.x, all.max.y, 0, 1};
  VkBuffer vertices = vertices_.get();
  const VkDeviceSize start = 0;
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof all.max, &all.max);
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &start);
  vkCmdBindIndexBuffer(commands, indices_.get(), 0,
                       sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
  draw(commands, frame, area);
  vkCmdEndRenderPass(commands);
}

}  // namespace toco::editor
