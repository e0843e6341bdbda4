#include "runtime/vulkan/handle.h"

#include <fmt/core.h>

#include <string>

#include "vm/gpu.h"

namespace toco::vulkan {
namespace {

std::string cause_of(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the graphics device is out of memory";
    case VK_ERROR_DEVICE_LOST: return "the graphics device was reset or removed";
    case VK_ERROR_SURFACE_LOST_KHR: return "the window or its display is gone";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver failed to start";
    default: return fmt::format("the driver returned VkResult {}", static_cast<int>(result));
  }
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return;
  const std::string message = fmt::format("Vulkan could not {}: {}", action, cause_of(result));
  if (result == VK_ERROR_DEVICE_LOST) throw DeviceLost(message);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
      result == VK_ERROR_TOO_MANY_OBJECTS) {
    throw DeviceFull(message);
  }
  throw Error(message);
}

}  // namespace toco::vulkan
