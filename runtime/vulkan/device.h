#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/vulkan/handle.h"
#include "runtime/vulkan/instance.h"

namespace toco::vulkan {

/// The optional features that a device has, and so has turned on. Only kernels use them.
struct Abilities {
  bool int64 = false;
  bool float64 = false;
  bool bytes = false;  ///< 8-bit integers, also in storage buffers.
};

/// The graphics device and its one queue, which draws and computes.
class Device {
 public:
  /// Picks the best device that can draw (into `surface`, if given): a discrete GPU, an integrated one, and
  /// last a software renderer. `instance` must outlive it.
  /// @throws Error with advice if there is none.
  explicit Device(const Instance& instance, VkSurfaceKHR surface = VK_NULL_HANDLE);

  [[nodiscard]] VkDevice get() const { return device_.get(); }
  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  [[nodiscard]] VkQueue queue() const { return queue_; }
  [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
  [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] const Abilities& abilities() const { return abilities_; }
  /// Whether it runs on the CPU.
  [[nodiscard]] bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }

  /// Memory that has all of `required`, and `preferred` too if there is such.
  [[nodiscard]] Handle<VkDeviceMemory> allocate(const VkMemoryRequirements& needs,
                                                VkMemoryPropertyFlags required,
                                                VkMemoryPropertyFlags preferred) const;
  /// A view of a whole two-dimensional colour image.
  [[nodiscard]] Handle<VkImageView> view(VkImage image, VkFormat format, VkComponentMapping channels = {},
                                         std::uint32_t levels = 1) const;
  [[nodiscard]] Handle<VkSemaphore> semaphore() const;

 private:
  struct Destroy {
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  void open(std::uint32_t instance_version, bool presents);

  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  std::uint32_t queue_family_ = 0;
  VkPhysicalDeviceProperties properties_{};
  Abilities abilities_;
  std::unique_ptr<VkDevice_T, Destroy> device_;
  VkQueue queue_ = VK_NULL_HANDLE;
};

/// A buffer with memory of its own.
class Buffer {
 public:
  enum class Place : std::uint8_t { Device, Upload, Download };

  Buffer() = default;
  Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Place place);

  [[nodiscard]] VkBuffer get() const { return buffer_.get(); }
  [[nodiscard]] VkDeviceSize size() const { return size_; }
  /// Its bytes, which need no flushing; null if its place is `Device`.
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(mapped_); }

 private:
  Handle<VkDeviceMemory> memory_;
  Handle<VkBuffer> buffer_;
  VkDeviceSize size_ = 0;
  void* mapped_ = nullptr;
};

/// A two-dimensional colour image with memory of its own, and its view.
class Image {
 public:
  Image() = default;
  Image(const Device& device, VkExtent2D size, VkFormat format, VkImageUsageFlags usage,
        VkComponentMapping channels = {}, std::uint32_t levels = 1);

  [[nodiscard]] VkImage get() const { return image_.get(); }
  [[nodiscard]] VkImageView view() const { return view_.get(); }

 private:
  Handle<VkDeviceMemory> memory_;
  Handle<VkImage> image_;
  Handle<VkImageView> view_;
};

/// One command buffer, recorded again for each submission. Destroying it waits until the device is idle, so
/// declare it after the objects that its commands use.
class Commands {
 public:
  explicit Commands(const Device& device);
  ~Commands();
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;

  /// Waits until the last submission has finished.
  void wait();
  /// Waits, and starts a new recording.
  VkCommandBuffer begin();
  /// Colour output waits for `before`, and `after` is signalled at the end. Either may be null.
  void submit(VkSemaphore before = VK_NULL_HANDLE, VkSemaphore after = VK_NULL_HANDLE);

 private:
  const Device* device_;
  Handle<VkCommandPool> pool_;
  Handle<VkFence> done_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  bool pending_ = false;
};

}  // namespace toco::vulkan
