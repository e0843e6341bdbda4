#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "runtime/scene/pieces.h"
#include "runtime/scene/pipelines.h"

namespace toco::scene {

/// An image, and how a shader reads it.
struct Reading {
  enum class Filter : std::uint8_t {
    Map,     ///< Between mip levels, as `sampling` says.
    Smooth,  ///< Between pixels, up to the edge.
    Exact,   ///< The nearest pixel.
    Shadow,  ///< Compared with a depth.
  };

  const Sheet* sheet = nullptr;
  Filter filter = Filter::Exact;
  Sampling sampling;

  friend auto operator<=>(const Reading&, const Reading&) = default;
};

using Readings = std::array<Reading, images_in_set>;

/// What lasts for one frame: bytes that the device reads, and descriptor sets.
class Scratch {
 public:
  using Range = VkDescriptorBufferInfo;

  /// `device` must outlive it, and `set` is the layout of a scene's sets.
  Scratch(const vulkan::Device& device, VkDescriptorSetLayout set) : device_(&device), set_(set) {}

  /// No commands may be using anything from it.
  void start_frame();

  /// A copy, fit for any use. That of no bytes has a few that mean nothing.
  Range put_bytes(std::span<const std::byte> bytes);
  template <class Items>
  Range put(const Items& items) {
    return put_bytes(std::as_bytes(std::span(items)));
  }

  /// A scene's set. Every image must have a sheet.
  VkDescriptorSet set(Range frame, const Readings& images, Range skins);

 private:
  struct Block {
    vulkan::Buffer buffer;
    VkDeviceSize used = 0;
  };

  VkSampler sampler(const Reading& reading);
  VkDescriptorSet allocate_set();

  const vulkan::Device* device_;
  VkDescriptorSetLayout set_;
  std::vector<Block> blocks_;
  std::vector<vulkan::Handle<VkDescriptorPool>> pools_;
  std::vector<VkDescriptorSet> sets_;
  std::size_t sets_used_ = 0;
  std::map<std::pair<Reading::Filter, Sampling>, vulkan::Handle<VkSampler>> samplers_;
};

}  // namespace toco::scene
