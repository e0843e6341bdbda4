#pragma once

#include <functional>
#include <vector>

#include "runtime/draw/draw_list.h"
#include "runtime/vulkan/device.h"
#include "runtime/vulkan/renderer.h"

namespace toco::vulkan {

/// Shows lists on a window's surface, in step with the display, and keeps the swapchain up to date.
/// One frame is in flight: the device draws it while the next tick runs.
class Presenter {
 public:
  /// Both must outlive the presenter.
  Presenter(const Device& device, VkSurfaceKHR surface);

  /// Fits the swapchain to a window of `window` pixels, and gives the size that the next list must have.
  /// That is empty while the window has no area.
  PixelSize prepare(PixelSize window);

  /// The frame is dropped if the window has just changed, or if the display is not taking frames.
  void present(const DrawList& list);

  /// One of the window's images. It has `format()`, and must be left ready to be presented.
  struct Target {
    VkFramebuffer framebuffer = VK_NULL_HANDLE;
    std::size_t index = 0;
    bool kept = false;  ///< It still holds what was last drawn into the image of this index.
  };
  /// Shows what `record` draws, for other renderers. False if the frame was dropped before that was called.
  bool present(const std::function<void(VkCommandBuffer, const Target&)>& record);
  /// Waits until the last frame is drawn.
  void finish() { commands_.wait(); }
  [[nodiscard]] VkFormat format() const { return format_.format; }
  /// Whether the window has changed under the last frame, which therefore may not have been shown.
  [[nodiscard]] bool outdated() const { return outdated_; }

 private:
  struct Frame {
    Handle<VkImageView> view;
    Handle<VkFramebuffer> framebuffer;
    Handle<VkSemaphore> drawn;  ///< One for each image, since only acquiring it again shows that it is free.
    bool used = false;
  };

  void rebuild();

  const Device* device_;
  VkSurfaceKHR surface_;
  VkSurfaceFormatKHR format_;
  Renderer renderer_;
  Handle<VkSemaphore> acquired_;
  Handle<VkSwapchainKHR> swapchain_;
  std::vector<Frame> frames_;
  Commands commands_;
  PixelSize window_;
  PixelSize size_;
  bool outdated_ = true;
};

}  // namespace toco::vulkan
