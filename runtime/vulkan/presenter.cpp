#include "runtime/vulkan/presenter.h"

#include <algorithm>

namespace toco::vulkan {
namespace {

/// A compositor may hold back the images of a hidden window for ever, and the game must go on.
constexpr std::uint64_t acquire_timeout_ns = 100'000'000;

VkSurfaceFormatKHR choose_format(const Device& device, VkSurfaceKHR surface) {
  const auto offered =
      list_of<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical(), surface);
  for (const VkFormat wanted :
       {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32,
        VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_R5G6B5_UNORM_PACK16}) {
    for (const VkSurfaceFormatKHR& format : offered) {
      if (format.format == wanted && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return format;
    }
  }
  if (offered.empty()) throw_no_driver("it offers no pixel format for this display");
  return offered.front();
}

VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR& surface, PixelSize window) {
  // On Wayland the swapchain decides the window's size, not the other way round.
  if (surface.currentExtent.width != UINT32_MAX) return surface.currentExtent;
  const VkExtent2D low = surface.minImageExtent;
  const VkExtent2D high = surface.maxImageExtent;
  return {std::clamp(static_cast<std::uint32_t>(window.width), low.width, high.width),
          std::clamp(static_cast<std::uint32_t>(window.height), low.height, high.height)};
}

}  // namespace

Presenter::Presenter(const Device& device, VkSurfaceKHR surface)
    : device_(&device),
      surface_(surface),
      format_(choose_format(device, surface)),
      renderer_(device, format_.format, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR),
      acquired_(device.semaphore()),
      commands_(device) {}

PixelSize Presenter::prepare(PixelSize window) {
  if (outdated_ || window != window_) {
    window_ = window;
    rebuild();
  }
  return size_;
}

void Presenter::rebuild() {
  check(vkDeviceWaitIdle(device_->get()), "finish drawing");
  frames_.clear();
  size_ = {};
  outdated_ = true;

  VkSurfaceCapabilitiesKHR surface;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_->physical(), surface_, &surface),
        "measure the window");
  const VkExtent2D extent = choose_extent(surface, window_);
  if (extent.width == 0 || extent.height == 0) return;

  // The lowest bit is "opaque", where that is supported.
  const VkCompositeAlphaFlagsKHR alpha =
      surface.supportedCompositeAlpha & (~surface.supportedCompositeAlpha + 1);
  const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      .surface = surface_,
                                      .minImageCount = surface.minImageCount,
                                      .imageFormat = format_.format,
                                      .imageColorSpace = format_.colorSpace,
                                      .imageExtent = extent,
                                      .imageArrayLayers = 1,
                                      .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                      .preTransform = surface.currentTransform,
                                      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
                                      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                      .clipped = VK_FALSE,
                                      .oldSwapchain = swapchain_.get()};
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  const VkResult result = vkCreateSwapchainKHR(device_->get(), &info, nullptr, &swapchain);
  // The old swapchain is retired even if that failed.
  swapchain_ = {};
  if (result == VK_ERROR_OUT_OF_DATE_KHR) return;
  check(result, "create a swapchain");
  swapchain_ = {device_->get(), swapchain, vkDestroySwapchainKHR};

  size_ = {static_cast<int>(extent.width), static_cast<int>(extent.height)};
  for (VkImage image : list_of<VkImage>(vkGetSwapchainImagesKHR, device_->get(), swapchain)) {
    Frame& frame = frames_.emplace_back();
    frame.view = device_->view(image, format_.format);
    frame.framebuffer = renderer_.framebuffer(frame.view.get(), size_);
    frame.drawn = device_->semaphore();
  }
  outdated_ = false;
}

void Presenter::present(const DrawList& list) {
  present([&](VkCommandBuffer commands, const Target& target) {
    renderer_.record(commands, target.framebuffer, list);
  });
}

bool Presenter::present(const std::function<void(VkCommandBuffer, const Target&)>& record) {
  const auto usable = [&](VkResult result, std::string_view action) {
    if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR) {
      outdated_ = true;
    } else {
      check(result, action);
    }
    return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
  };

  commands_.wait();
  std::uint32_t index = 0;
  if (!usable(vkAcquireNextImageKHR(device_->get(), swapchain_.get(), acquire_timeout_ns, acquired_.get(),
                                    VK_NULL_HANDLE, &index),
              "get the window's next image")) {
    return false;
  }
  Frame& frame = frames_.at(index);
  record(commands_.begin(), {frame.framebuffer.get(), index, std::exchange(frame.used, true)});
  commands_.submit(acquired_.get(), frame.drawn.get());

  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = frame.drawn.address(),
                              .swapchainCount = 1,
                              .pSwapchains = swapchain_.address(),
                              .pImageIndices = &index};
  usable(vkQueuePresentKHR(device_->queue(), &info), "show a frame");
  return true;
}

}  // namespace toco::vulkan
