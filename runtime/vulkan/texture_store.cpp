#include "runtime/vulkan/texture_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "runtime/assets/streamer.h"
#include "vm/assets/image.h"
#include "vm/error.h"

namespace toco::vulkan {
namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr std::uint64_t kept_frames = 3600;

using Checks = std::array<std::uint8_t, 16>;
constexpr Checks grey{128, 128, 128, 64, 128, 128, 128, 64, 128, 128, 128, 64, 128, 128, 128, 64};
constexpr Checks magenta_and_black{255, 0, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 0, 255, 255};

void premultiply(std::span<const std::uint8_t> pixels, std::byte* out) {
  for (std::size_t at = 0; at < pixels.size(); at += 4) {
    const unsigned alpha = pixels[at + 3];
    const auto times_alpha = [&](std::size_t k) { return (pixels[at + k] * alpha + 127) / 255 << 8 * k; };
    const std::uint32_t word = times_alpha(0) | times_alpha(1) | times_alpha(2) | alpha << 24U;
    std::memcpy(out + at, &word, sizeof word);
  }
}

}  // namespace

TextureStore::TextureStore(const Device& device)
    : device_(&device), pass_(clearing_pass(device, format, readable)) {
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = VK_FILTER_LINEAR,
                                 .minFilter = VK_FILTER_LINEAR,
                                 .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                 .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 .maxLod = VK_LOD_CLAMP_NONE};
  sampler_ = make(device.get(), vkCreateSampler, vkDestroySampler, info, "create a sampler");
}

void TextureStore::start_frame(std::size_t passes) {
  ++frame_;
  staged_.clear();
  passes_.resize(passes);
  std::erase_if(assets_, [&](const auto& entry) {
    return entry.first.expired() || !entry.second || entry.second->last_frame + kept_frames < frame_;
  });
}

void TextureStore::describe(const Texture& texture, VkImageView view) const {
  const VkDescriptorImageInfo info{sampler_.get(), view, readable};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = texture.descriptor.get(),
                                   .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                   .pImageInfo = &info};
  vkUpdateDescriptorSets(device_->get(), 1, &write, 0, nullptr);
}

std::unique_ptr<TextureStore::Texture> TextureStore::upload(VkCommandBuffer commands,
                                                            std::span<const Level> levels) {
  std::vector<VkBufferImageCopy> copies;
  VkDeviceSize bytes = 0;
  for (const Level& level : levels) {
    const VkExtent2D extent = extent_of(level.size);
    copies.push_back(
        {.bufferOffset = bytes,
         .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, static_cast<std::uint32_t>(copies.size()), 0, 1},
         .imageExtent = {extent.width, extent.height, 1}});
    bytes += level.pixels.size();
  }
  const Buffer& staged =
      staged_.emplace_back(*device_, bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Buffer::Place::Upload);
  for (std::size_t k = 0; k < levels.size(); ++k)
    premultiply(levels[k].pixels, staged.data() + copies[k].bufferOffset);

  auto texture = std::make_unique<Texture>(*device_);
  texture->levels = static_cast<std::uint32_t>(levels.size());
  texture->image = Image(*device_, extent_of(levels[0].size), format,
                         VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, {}, texture->levels);
  describe(*texture, texture->image.view());

  VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                               .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                               .image = texture->image.get(),
                               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, texture->levels, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
  vkCmdCopyBufferToImage(commands, staged.get(), barrier.image, barrier.newLayout, texture->levels,
                         copies.data());
  barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_SHADER_READ_BIT);
  barrier.oldLayout = std::exchange(barrier.newLayout, readable);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
  return texture;
}

/// An image that is too large for the device starts at a smaller level.
std::unique_ptr<TextureStore::Texture> TextureStore::upload(VkCommandBuffer commands,
                                                            const TextureSource& source) {
  if (source.stands_in()) {
    const Level checks{source.size, source.kind == TextureSource::Kind::Loading ? grey : magenta_and_black};
    return upload(commands, std::span(&checks, 1));
  }
  const assets::ImageForm form(source.asset->bytes);
  std::vector<Level> levels;
  for (std::uint32_t k = 0; k < form.level_count(); ++k) {
    const assets::ImageLevel level = form.level(k);
    if (std::max(level.width, level.height) <= device_->properties().limits.maxImageDimension2D)
      levels.push_back({{static_cast<int>(level.width), static_cast<int>(level.height)}, level.pixels});
  }
  return upload(commands, levels);
}

const TextureStore::Texture& TextureStore::find(VkCommandBuffer commands, const TextureSource& source) {
  if (source.kind == TextureSource::Kind::Pass) return *passes_.at(source.pass);
  std::unique_ptr<Texture>& texture = source.stands_in() ? placeholders_[source.kind] : assets_[source.asset];
  if (texture == nullptr) texture = upload(commands, source);
  texture->last_frame = frame_;
  return *texture;
}

const TextureStore::Texture& TextureStore::target(std::size_t pass, PixelSize size) {
  std::unique_ptr<Texture>& kept = passes_.at(pass);
  if (kept != nullptr && kept->size == size) return *kept;
  if (const std::uint32_t most = device_->properties().limits.maxImageDimension2D;
      std::cmp_greater(std::max(size.width, size.height), most)) {
    throw Error(
        fmt::format("`screen` draws into a texture of {} by {} pixels, and this GPU allows {} on a side",
                    size.width, size.height, most));
  }
  auto texture = std::make_unique<Texture>(*device_);
  texture->size = size;
  texture->image = Image(*device_, extent_of(size), format,
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
  texture->framebuffer = make_framebuffer(*device_, pass_.get(), texture->image.view(), size);
  describe(*texture, texture->image.view());
  kept = std::move(texture);
  return *kept;
}

void TextureStore::show(std::size_t pass, VkImageView view) {
  std::unique_ptr<Texture>& kept = passes_.at(pass);
  if (kept == nullptr || !kept->size.empty()) kept = std::make_unique<Texture>(*device_);
  describe(*kept, view);
}

}  // namespace toco::vulkan
