#include "runtime/vulkan/device.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "vm/error.h"

namespace toco::vulkan {
namespace {

/// Lower is better.
int rank_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  switch (properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
  }
}

bool has_swapchains(VkPhysicalDevice device) {
  return std::ranges::any_of(
      list_of<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr),
      [](const VkExtensionProperties& extension) {
        return std::string_view(extension.extensionName) == VK_KHR_SWAPCHAIN_EXTENSION_NAME;
      });
}

/// A queue family that can draw and compute, and present to `surface` if there is one.
std::optional<std::uint32_t> find_queue_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
  if (surface != VK_NULL_HANDLE && !has_swapchains(device)) return std::nullopt;
  const auto families = list_of<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    if ((families[i].queueFlags & needed) != needed) continue;
    if (surface == VK_NULL_HANDLE) return i;
    VkBool32 presents = VK_FALSE;
    if (vkGetPhysicalDeviceSurfaceSupportKHR(device, i, surface, &presents) == VK_SUCCESS &&
        presents == VK_TRUE) {
      return i;
    }
  }
  return std::nullopt;
}

bool has_bytes(VkPhysicalDevice device) {
  VkPhysicalDeviceVulkan12Features later{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &later};
  vkGetPhysicalDeviceFeatures2(device, &all);
  return later.storageBuffer8BitAccess == VK_TRUE && later.shaderInt8 == VK_TRUE;
}

}  // namespace

Device::Device(const Instance& instance, VkSurfaceKHR surface) {
  const auto candidates = list_of<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.get());
  if (candidates.empty()) throw_no_driver("the installed ones found no device");
  for (VkPhysicalDevice candidate : candidates) {
    if (physical_ != VK_NULL_HANDLE && rank_of(candidate) >= rank_of(physical_)) continue;
    if (const auto family = find_queue_family(candidate, surface)) {
      physical_ = candidate;
      queue_family_ = *family;
    }
  }
  if (physical_ == VK_NULL_HANDLE) throw_no_driver("no device can draw on this display");
  vkGetPhysicalDeviceProperties(physical_, &properties_);
  open(instance.version(), surface != VK_NULL_HANDLE);
}

void Device::open(std::uint32_t instance_version, bool presents) {
  VkPhysicalDeviceFeatures offered;
  vkGetPhysicalDeviceFeatures(physical_, &offered);
  const bool modern = std::min(instance_version, properties_.apiVersion) >= VK_API_VERSION_1_2;
  abilities_ = {.int64 = offered.shaderInt64 == VK_TRUE,
                .float64 = offered.shaderFloat64 == VK_TRUE,
                .bytes = modern && has_bytes(physical_)};
  const VkPhysicalDeviceFeatures features{.shaderFloat64 = offered.shaderFloat64,
                                          .shaderInt64 = offered.shaderInt64};
  const VkPhysicalDeviceVulkan12Features bytes{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                               .storageBuffer8BitAccess = VK_TRUE,
                                               .shaderInt8 = VK_TRUE};

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const char* swapchains = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = abilities_.bytes ? &bytes : nullptr,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = presents ? 1U : 0U,
                                .ppEnabledExtensionNames = &swapchains,
                                .pEnabledFeatures = &features};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_, &info, nullptr, &device), "open the graphics device");
  device_.reset(device);
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);
}

Handle<VkDeviceMemory> Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                        VkMemoryPropertyFlags preferred) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (const VkMemoryPropertyFlags flags : {required | preferred, required}) {
    for (std::uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      if ((needs.memoryTypeBits >> i & 1U) == 0 || (memory.memoryTypes[i].propertyFlags & flags) != flags)
        continue;
      const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .allocationSize = needs.size,
                                      .memoryTypeIndex = i};
      return make(get(), vkAllocateMemory, vkFreeMemory, info, "allocate memory");
    }
  }
  throw Error("the graphics device has no suitable kind of memory");
}

Handle<VkImageView> Device::view(VkImage image, VkFormat format, VkComponentMapping channels,
                                 std::uint32_t levels) const {
  const VkImageAspectFlags aspect =
      format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .components = channels,
                                   .subresourceRange = {aspect, 0, levels, 0, 1}};
  return make(get(), vkCreateImageView, vkDestroyImageView, info, "create an image view");
}

Handle<VkSemaphore> Device::semaphore() const {
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  return make(get(), vkCreateSemaphore, vkDestroySemaphore, info, "create a semaphore");
}

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Place place) : size_(size) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  buffer_ = make(device.get(), vkCreateBuffer, vkDestroyBuffer, info, "create a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.get(), get(), &needs);
  constexpr VkMemoryPropertyFlags shared =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  switch (place) {
    case Place::Device: memory_ = device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT); break;
    case Place::Upload: memory_ = device.allocate(needs, shared, 0); break;
    case Place::Download: memory_ = device.allocate(needs, shared, VK_MEMORY_PROPERTY_HOST_CACHED_BIT); break;
  }
  check(vkBindBufferMemory(device.get(), get(), memory_.get(), 0), "give a buffer its memory");
  if (place != Place::Device) {
    check(vkMapMemory(device.get(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped_), "map a buffer");
  }
}

Image::Image(const Device& device, VkExtent2D size, VkFormat format, VkImageUsageFlags usage,
             VkComponentMapping channels, std::uint32_t levels) {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.width, size.height, 1},
                               .mipLevels = levels,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage};
  image_ = make(device.get(), vkCreateImage, vkDestroyImage, info, "create an image");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.get(), get(), &needs);
  memory_ = device.allocate(needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(device.get(), get(), memory_.get(), 0), "give an image its memory");
  view_ = device.view(get(), format, channels, levels);
}

Commands::Commands(const Device& device) : device_(&device) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                     .queueFamilyIndex = device.queue_family()};
  pool_ = make(device.get(), vkCreateCommandPool, vkDestroyCommandPool, pool, "create a command pool");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  done_ = make(device.get(), vkCreateFence, vkDestroyFence, fence, "create a fence");
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device.get(), &buffer, &buffer_), "allocate a command buffer");
}

Commands::~Commands() { vkDeviceWaitIdle(device_->get()); }

void Commands::wait() {
  if (!pending_) return;
  check(vkWaitForFences(device_->get(), 1, done_.address(), VK_TRUE, UINT64_MAX), "finish its work");
  check(vkResetFences(device_->get(), 1, done_.address()), "reset a fence");
  pending_ = false;
}

VkCommandBuffer Commands::begin() {
  wait();
  check(vkResetCommandPool(device_->get(), pool_.get(), 0), "reset a command pool");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(buffer_, &info), "record commands");
  return buffer_;
}

void Commands::submit(VkSemaphore before, VkSemaphore after) {
  check(vkEndCommandBuffer(buffer_), "record commands");
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = before != VK_NULL_HANDLE ? 1U : 0U,
                          .pWaitSemaphores = &before,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &buffer_,
                          .signalSemaphoreCount = after != VK_NULL_HANDLE ? 1U : 0U,
                          .pSignalSemaphores = &after};
  check(vkQueueSubmit(device_->queue(), 1, &info, done_.get()), "submit commands");
  pending_ = true;
}

}  // namespace toco::vulkan
