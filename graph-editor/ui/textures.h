#pragma once

#include <imgui.h>

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "runtime/draw/picture.h"
#include "runtime/vulkan/pipeline.h"

namespace toco::editor {

/// What an `ImTextureID` points to.
struct Texture {
  Texture(const vulkan::Device& device, VkSampler sampler, PixelSize size, VkFormat format,
          VkImageUsageFlags usage, VkComponentMapping channels = {});

  vulkan::Image image;
  vulkan::Descriptor descriptor;
  std::uint64_t version = 0;  ///< It changes with the texels.
};

/// The font atlas, and pictures for `ImDrawList::AddImage`. The device must be idle while a frame is built.
class Textures {
 public:
  /// The current ImGui context must have its fonts.
  explicit Textures(const vulkan::Device& device);
  ~Textures();
  Textures(const Textures&) = delete;
  Textures& operator=(const Textures&) = delete;

  /// The picture drawn at `size`, for this frame. `key` tells one view from another. It is drawn again only
  /// if it looks different, and less often if it is slow to draw.
  /// @throws Error if the picture has too much in it.
  ImTextureID picture(const std::string& key, const std::shared_ptr<const Picture>& picture, PixelSize size);

  /// Frees the pictures that the last frame did not ask for.
  void begin_frame();
  /// Records what brings all textures up to date.
  void record(VkCommandBuffer commands);
  /// Tells how long those commands took, with the rest of their frame.
  void charge(std::chrono::steady_clock::duration cost);

  [[nodiscard]] const Texture& fonts() const { return *fonts_; }

 private:
  struct Drawn;

  void upload_glyphs(VkCommandBuffer commands);

  const vulkan::Device* device_;
  vulkan::Handle<VkSampler> sampler_;
  std::unique_ptr<Texture> fonts_;
  vulkan::Buffer staged_glyphs_;
  VkImageLayout fonts_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
  std::map<std::string, std::unique_ptr<Drawn>> pictures_;
};

}  // namespace toco::editor
