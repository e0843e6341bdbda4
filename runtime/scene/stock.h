#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/scene/scratch.h"

namespace toco::scene {

/// The meshes and textures that are on the device. Each is uploaded once, and stays until the host drops it
/// or it long goes unused.
class Stock {
 public:
  /// Both must outlive it.
  Stock(const vulkan::Device& device, Scratch& scratch) : device_(&device), scratch_(&scratch) {}

  /// No commands may be using anything from it.
  void start_frame();

  /// A buffer of the vertices and then the indices, of which there are some. If they are new, their upload is
  /// recorded, so first ask outside any render pass.
  VkBuffer find(VkCommandBuffer commands, const Geometry& geometry);
  /// The same for a texture. Mip levels that are too large for the device are left out.
  const Sheet& find(VkCommandBuffer commands, const Texture& texture);

  /// How many it has uploaded.
  [[nodiscard]] std::uint64_t uploads() const { return uploads_; }

 private:
  struct Entry {
    std::weak_ptr<const void> owner;
    std::shared_ptr<const void> in_use;  ///< Keeps its address from meaning another in the same frame.
    std::uint64_t last_frame = 0;
    vulkan::Buffer buffer;
    std::optional<Sheet> sheet;
  };

  Entry& use(std::uint64_t hash, const void* address, const std::shared_ptr<const void>& owner);

  const vulkan::Device* device_;
  Scratch* scratch_;
  std::map<std::pair<std::uint64_t, const void*>, Entry> entries_;  // By a hash, or else an address.
  std::uint64_t frame_ = 0;
  std::uint64_t uploads_ = 0;
};

}  // namespace toco::scene
