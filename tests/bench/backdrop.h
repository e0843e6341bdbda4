#pragma once

#include "runtime/vulkan/renderer.h"

namespace toco {

/// An image that frames are drawn into, with no window, and never read back.
class Backdrop {
 public:
  Backdrop(const vulkan::Device& device, PixelSize size)
      : image_(device, vulkan::extent_of(size), format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT),
        renderer_(device, format, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL),
        framebuffer_(renderer_.framebuffer(image_.view(), size)),
        commands_(device) {}

  void record(const DrawList& list) { renderer_.record(commands_.begin(), framebuffer_.get(), list); }
  void submit() { commands_.submit(); }
  void wait() { commands_.wait(); }

 private:
  static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

  vulkan::Image image_;
  vulkan::Renderer renderer_;
  vulkan::Handle<VkFramebuffer> framebuffer_;
  vulkan::Commands commands_;
};

}  // namespace toco
