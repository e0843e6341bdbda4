#pragma once

#include <memory>

#include "runtime/compute/descriptors.h"
#include "runtime/draw/draw_list.h"
#include "runtime/vulkan/device.h"
#include "runtime/vulkan/draw_pipelines.h"
#include "runtime/vulkan/texture_store.h"

namespace toco::scene {
class SceneRenderer;
}

namespace toco::vulkan {

/// Draws lists into colour images: a window's, or textures. It knows nothing of windows, and submits nothing.
class Renderer {
 public:
  /// Images have `format`, which should be `UNORM`, since colours are blended as they are written, in sRGB.
  /// They end in `final_layout`, ready to be presented, copied or sampled. `device` must outlive the
  /// renderer.
  Renderer(const Device& device, VkFormat format, VkImageLayout final_layout);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  [[nodiscard]] Handle<VkFramebuffer> framebuffer(VkImageView view, PixelSize size) const;

  /// Records the upload and the draw calls that replace all of `target`, whose size is the list's: one
  /// call for each `Draw`.
  /// The commands of the previous call must have finished, since they use the same buffers. These must be
  /// submitted before the device computes again, if the list has leases.
  /// @throws Error if the device cannot run one of its shaders.
  void record(VkCommandBuffer commands, VkFramebuffer target, const DrawList& list);

 private:
  void reserve(VkDeviceSize quad_bytes, VkDeviceSize word_bytes);
  void upload(VkCommandBuffer commands, const DrawList& list);
  [[nodiscard]] compute::Range range_of(const Block& block) const;
  bool bind(VkCommandBuffer commands, const DrawList& list, const Pass& pass, const Draw& draw);
  void draw_all(VkCommandBuffer commands, const DrawList& list, const Pass& pass);

  const Device* device_;
  Handle<VkRenderPass> pass_;
  DrawPipelines pipelines_;
  compute::Descriptors descriptors_;
  TextureStore textures_;
  std::unique_ptr<scene::SceneRenderer> scenes_;
  Buffer quads_;
  Buffer staged_words_;
  Buffer words_;  ///< In the device's own memory, since each is read many times.
};

}  // namespace toco::vulkan
