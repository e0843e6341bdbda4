#include "runtime/scene/stock.h"

#include <algorithm>
#include <vector>

#include "vm/assets/image.h"

namespace toco::scene {
namespace {

constexpr std::uint64_t kept_frames = 3600;

void change_layout(VkCommandBuffer commands, const Sheet& sheet, bool filled) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = filled ? VK_ACCESS_TRANSFER_WRITE_BIT : VK_ACCESS_NONE,
      .dstAccessMask = filled ? VK_ACCESS_SHADER_READ_BIT : VK_ACCESS_TRANSFER_WRITE_BIT,
      .oldLayout = filled ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_UNDEFINED,
      .newLayout = filled ? sheet.layout() : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = sheet.image.get(),
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
  vkCmdPipelineBarrier(commands, filled ? VK_PIPELINE_STAGE_TRANSFER_BIT : VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       filled ? VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT : VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

void Stock::start_frame() {
  for (auto& [key, entry] : entries_) entry.in_use.reset();
  // A computed mesh outlives its owner by a frame, in case another is made just like it.
  std::erase_if(entries_, [&](const auto& item) {
    return item.second.last_frame + (item.second.owner.expired() ? 0 : kept_frames) < frame_;
  });
  ++frame_;
}

Stock::Entry& Stock::use(std::uint64_t hash, const void* address, const std::shared_ptr<const void>& owner) {
  Entry& entry = entries_[{hash, hash != 0 ? nullptr : address}];
  if (entry.in_use != nullptr) return entry;
  if (hash == 0 && entry.owner.expired()) entry = {};
  entry.owner = entry.in_use = owner;
  entry.last_frame = frame_;
  return entry;
}

VkBuffer Stock::find(VkCommandBuffer commands, const Geometry& geometry) {
  Entry& entry = use(geometry.hash, geometry.vertices.data(), geometry.owner);
  if (entry.buffer.get() != VK_NULL_HANDLE) return entry.buffer.get();
  constexpr VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
  vulkan::Buffer buffer(*device_, geometry.vertices.size_bytes() + geometry.indices.size_bytes(), usage,
                        vulkan::Buffer::Place::Device);
  const std::array parts{std::as_bytes(geometry.vertices), std::as_bytes(geometry.indices)};
  const std::array staged{scratch_->put_bytes(parts[0]), scratch_->put_bytes(parts[1])};
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const VkBufferCopy region{staged[k].offset, k * parts[0].size(), parts[k].size()};
    vkCmdCopyBuffer(commands, staged[k].buffer, buffer.get(), 1, &region);
  }
  const VkMemoryBarrier copied{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, 0, 1,
                       &copied, 0, nullptr, 0, nullptr);
  ++uploads_;
  entry.buffer = std::move(buffer);
  return entry.buffer.get();
}

const Sheet& Stock::find(VkCommandBuffer commands, const Texture& texture) {
  Entry& entry = use(0, texture.form.data(), texture.owner);
  if (entry.sheet) return *entry.sheet;
  const assets::ImageForm image(texture.form);
  std::uint32_t first = 0;
  while (std::max(image.width(), image.height()) >> first > device_->properties().limits.maxImageDimension2D)
    ++first;
  const assets::ImageLevel largest = image.level(first);
  const Scratch::Range staged = scratch_->put(image.all_levels().subspan(largest.offset));
  std::vector<VkBufferImageCopy> regions;
  for (std::uint32_t k = first; k < image.level_count(); ++k) {
    const assets::ImageLevel level = image.level(k);
    regions.push_back({.bufferOffset = staged.offset + level.offset - largest.offset,
                       .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, k - first, 0, 1},
                       .imageExtent = {level.width, level.height, 1}});
  }
  const auto levels = static_cast<std::uint32_t>(regions.size());
  const Sheet& sheet = entry.sheet.emplace(
      *device_, PixelSize{static_cast<int>(largest.width), static_cast<int>(largest.height)}, byte_format,
      VK_IMAGE_USAGE_TRANSFER_DST_BIT, levels);
  change_layout(commands, sheet, false);
  vkCmdCopyBufferToImage(commands, staged.buffer, sheet.image.get(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         levels, regions.data());
  change_layout(commands, sheet, true);
  ++uploads_;
  return sheet;
}

}  // namespace toco::scene
