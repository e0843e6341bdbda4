#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtime/draw/draw_list.h"
#include "runtime/vulkan/pipeline.h"

namespace toco::vulkan {

/// The images that draws sample: assets, placeholders, and what earlier passes have drawn. Their colours have
/// their alpha multiplied in. An asset is uploaded once, and stays until it leaves memory or long goes
/// unused.
class TextureStore {
 public:
  struct Texture {
    explicit Texture(const Device& device) : descriptor(device, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {}

    Image image;  ///< Empty if it shows another's view.
    Descriptor descriptor;
    Handle<VkFramebuffer> framebuffer;  ///< Of a pass.
    PixelSize size;
    std::uint32_t levels = 1;
    std::uint64_t last_frame = 0;
  };

  /// `device` must outlive it.
  explicit TextureStore(const Device& device);

  /// The kind of pass that draws into its textures.
  [[nodiscard]] VkRenderPass pass() const { return pass_.get(); }

  /// For a list with that many passes into textures. No commands may be using any texture.
  void start_frame(std::size_t passes);
  /// Records its upload if it is new, so call it outside any render pass.
  const Texture& find(VkCommandBuffer commands, const TextureSource& source);
  /// The texture that the pass of that number draws into.
  const Texture& target(std::size_t pass, PixelSize size);
  /// Makes that pass's texture a view that someone else has drawn.
  void show(std::size_t pass, VkImageView view);

 private:
  /// Straight RGBA.
  struct Level {
    PixelSize size;
    std::span<const std::uint8_t> pixels;
  };

  std::unique_ptr<Texture> upload(VkCommandBuffer commands, std::span<const Level> levels);
  std::unique_ptr<Texture> upload(VkCommandBuffer commands, const TextureSource& source);
  void describe(const Texture& texture, VkImageView view) const;

  const Device* device_;
  Handle<VkSampler> sampler_;
  Handle<VkRenderPass> pass_;
  std::map<std::weak_ptr<const LoadedAsset>, std::unique_ptr<Texture>, std::owner_less<>> assets_;
  std::map<TextureSource::Kind, std::unique_ptr<Texture>> placeholders_;
  std::vector<std::unique_ptr<Texture>> passes_;
  std::vector<Buffer> staged_;  ///< For this frame's uploads.
  std::uint64_t frame_ = 0;
};

}  // namespace toco::vulkan
