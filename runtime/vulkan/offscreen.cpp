#include "runtime/vulkan/offscreen.h"

#include <cstring>

#include "runtime/vulkan/renderer.h"

namespace toco::vulkan {

Bitmap draw_offscreen(const Device& device, const DrawList& list) {
  constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  const VkExtent3D extent{static_cast<std::uint32_t>(list.size.width),
                          static_cast<std::uint32_t>(list.size.height), 1};
  const Image image(device, {extent.width, extent.height}, format,
                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);

  Renderer renderer(device, format, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const auto framebuffer = renderer.framebuffer(image.view(), list.size);
  const Buffer pixels(device, VkDeviceSize{4} * extent.width * extent.height,
                      VK_BUFFER_USAGE_TRANSFER_DST_BIT, Buffer::Place::Download);

  Commands commands(device);
  VkCommandBuffer recording = commands.begin();
  renderer.record(recording, framebuffer.get(), list);
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = extent};
  vkCmdCopyImageToBuffer(recording, image.get(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.get(), 1,
                         &region);
  const VkMemoryBarrier copied{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(recording, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &copied,
                       0, nullptr, 0, nullptr);
  commands.submit();
  commands.wait();

  Bitmap bitmap{list.size, std::vector<std::uint8_t>(pixels.size())};
  std::memcpy(bitmap.bytes.data(), pixels.data(), bitmap.bytes.size());
  return bitmap;
}

}  // namespace toco::vulkan
