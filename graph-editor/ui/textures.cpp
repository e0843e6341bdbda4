#include "graph-editor/ui/textures.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "graph-editor/ui/font_atlas.h"
#include "runtime/draw/painter.h"
#include "runtime/vulkan/renderer.h"

namespace toco::editor {
namespace {

using Clock = std::chrono::steady_clock;

constexpr VkFormat picture_format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
/// A picture that takes longer than this is left as it is for a while, so that the editor still answers.
constexpr std::chrono::milliseconds slow{60};

}  // namespace

Texture::Texture(const vulkan::Device& device, VkSampler sampler, PixelSize size, VkFormat format,
                 VkImageUsageFlags usage, VkComponentMapping channels)
    : image(device, {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)}, format,
            usage | VK_IMAGE_USAGE_SAMPLED_BIT, channels),
      descriptor(device, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
  const VkDescriptorImageInfo info{sampler, image.view(), readable};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = descriptor.get(),
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                   .pImageInfo = &info};
  vkUpdateDescriptorSets(device.get(), 1, &write, 0, nullptr);
}

struct Textures::Drawn {
  explicit Drawn(const vulkan::Device& device) : renderer(device, picture_format, readable) {}

  vulkan::Renderer renderer;
  Painter painter{Patience::Stream};
  std::optional<Texture> texture;
  vulkan::Handle<VkFramebuffer> framebuffer;
  PixelSize size;
  std::shared_ptr<const Picture> picture;
  const DrawList* list = nullptr;  ///< Unless it has been recorded.
  bool wanted = true;
  bool recorded = false;       ///< In the last frame.
  std::uint64_t arrivals = 0;  ///< Of assets, when it was painted.
  Clock::duration cost{};      ///< Of the last frame that recorded it.
  Clock::time_point next;
};

Textures::Textures(const vulkan::Device& device) : device_(&device) {
  const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = VK_FILTER_LINEAR,
                                    .minFilter = VK_FILTER_LINEAR,
                                    .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                    .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
  sampler_ = vulkan::make(device.get(), vkCreateSampler, vkDestroySampler, sampler, "create a sampler");
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  constexpr VkComponentMapping white{VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_ONE,
                                     VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_R};
  fonts_ = std::make_unique<Texture>(device, sampler_.get(), PixelSize{atlas.TexWidth, atlas.TexHeight},
                                     VK_FORMAT_R8_UNORM, VK_IMAGE_USAGE_TRANSFER_DST_BIT, white);
  staged_glyphs_ = {device, static_cast<VkDeviceSize>(atlas.TexWidth) * atlas.TexHeight,
                    VK_BUFFER_USAGE_TRANSFER_SRC_BIT, vulkan::Buffer::Place::Upload};
  atlas.SetTexID(fonts_.get());
}

Textures::~Textures() = default;

ImTextureID Textures::picture(const std::string& key, const std::shared_ptr<const Picture>& picture,
                              PixelSize size) {
  std::unique_ptr<Drawn>& drawn = pictures_[key];
  if (!drawn) drawn = std::make_unique<Drawn>(*device_);
  drawn->wanted = true;
  const std::uint64_t arrivals = Streamer::shared().arrivals();
  const bool same = picture == drawn->picture && arrivals == drawn->arrivals;
  if (size == drawn->size && (same || Clock::now() < drawn->next)) return &*drawn->texture;
  drawn->arrivals = arrivals;

  const bool was_due = std::exchange(drawn->list, nullptr) != nullptr;
  const bool resized = std::exchange(drawn->size, {}) != size;
  const DrawList& list = drawn->painter.paint(*picture, size);
  if (resized) {
    drawn->framebuffer = {};
    drawn->texture.emplace(*device_, sampler_.get(), size, picture_format,
                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    drawn->framebuffer = drawn->renderer.framebuffer(drawn->texture->image.view(), size);
  }
  const std::uint64_t hash = picture->scenes.empty() ? fingerprint(list) : drawn->texture->version + 1;
  if (std::exchange(drawn->texture->version, hash) != hash || was_due) drawn->list = &list;
  drawn->size = size;
  drawn->picture = picture;
  return &*drawn->texture;
}

void Textures::begin_frame() {
  std::erase_if(pictures_,
                [](auto& entry) { return !entry.second || !std::exchange(entry.second->wanted, false); });
}

void Textures::upload_glyphs(VkCommandBuffer commands) {
  const auto [first, last] = FontAtlas::shared().take_changed_rows();
  if (first >= last) return;
  const ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const auto width = static_cast<std::size_t>(atlas.TexWidth);
  std::memcpy(staged_glyphs_.data(), atlas.TexPixelsAlpha8 + first * width, (last - first) * width);

  VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .oldLayout = std::exchange(fonts_layout_, readable),
                               .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                               .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .image = fonts_->image.get(),
                               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
  const VkBufferImageCopy rows{
      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
      .imageOffset = {0, first, 0},
      .imageExtent = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(last - first), 1}};
  vkCmdCopyBufferToImage(commands, staged_glyphs_.get(), barrier.image, barrier.newLayout, 1, &rows);
  barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_SHADER_READ_BIT);
  barrier.oldLayout = std::exchange(barrier.newLayout, readable);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
}

void Textures::record(VkCommandBuffer commands) {
  upload_glyphs(commands);
  for (auto& [key, drawn] : pictures_) {
    drawn->recorded = drawn->list != nullptr;
    if (drawn->recorded) drawn->renderer.record(commands, drawn->framebuffer.get(), *drawn->list);
    drawn->list = nullptr;
  }
}

void Textures::charge(Clock::duration cost) {
  for (auto& [key, drawn] : pictures_) {
    if (!drawn->recorded) continue;
    // One slow frame alone is the driver compiling shaders, and says nothing of the next.
    const Clock::duration before = std::exchange(drawn->cost, cost);
    if (const Clock::duration usual = std::min(before, cost); usual > slow)
      drawn->next = Clock::now() + 2 * usual;
  }
}

}  // namespace toco::editor
