#pragma once

#include <cstdint>
#include <memory>

#include "runtime/assets/streamer.h"
#include "runtime/geometry.h"
#include "runtime/vulkan/device.h"

namespace toco::scene {

struct Scene;
struct Studio;

/// Draws scenes into textures. It submits nothing, and makes nothing until it first draws.
class SceneRenderer {
 public:
  /// Its colours are sRGB, in a `UNORM` format, with their alpha multiplied in. Fragment shaders of later
  /// commands can sample it, in `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL`.
  struct Drawn {
    VkImageView view = VK_NULL_HANDLE;
    /// The size that was asked for, times the scene's render scale. So stretch it, with a linear filter.
    PixelSize size;
  };

  /// `device` must outlive it.
  explicit SceneRenderer(const vulkan::Device& device);
  SceneRenderer(const SceneRenderer&) = delete;
  SceneRenderer& operator=(const SceneRenderer&) = delete;
  ~SceneRenderer();

  /// Call this before each frame, whether it has scenes or not. All that was recorded must have finished.
  void start_frame();
  /// Records all that draws `scene`, outside any render pass. `size` is not empty. Each scene of a frame gets
  /// its own texture, which lasts until `start_frame`.
  /// @throws Error if the device cannot run one of the scene's shaders.
  Drawn record(VkCommandBuffer commands, const Scene& scene, PixelSize size, Patience patience);

  /// How many meshes and textures it has sent to the device.
  [[nodiscard]] std::uint64_t uploads() const;

 private:
  const vulkan::Device* device_;
  std::unique_ptr<Studio> studio_;
};

}  // namespace toco::scene
