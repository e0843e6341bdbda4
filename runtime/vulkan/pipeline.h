// What renderers of flat pictures have in common.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/geometry.h"
#include "runtime/vulkan/device.h"

namespace toco {
enum class Blend : std::uint8_t;
}

namespace toco::vulkan {

/// A descriptor set that gives a fragment shader one thing, at binding 0.
class Descriptor {
 public:
  Descriptor(const Device& device, VkDescriptorType type);

  [[nodiscard]] VkDescriptorSet get() const { return set_; }
  [[nodiscard]] const VkDescriptorSet* address() const { return &set_; }
  [[nodiscard]] const Handle<VkDescriptorSetLayout>& layout() const { return layout_; }

 private:
  Handle<VkDescriptorSetLayout> layout_;
  Handle<VkDescriptorPool> pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

/// For one such set, and the target's size as the vertex shader's two push constants.
Handle<VkPipelineLayout> pipeline_layout(const Device& device, const Handle<VkDescriptorSetLayout>& set);

/// A pass over one colour image that starts by clearing its render area. With an `initial_layout`, the rest
/// of the image is kept. All those of one format can share framebuffers and pipelines.
Handle<VkRenderPass> clearing_pass(const Device& device, VkFormat format, VkImageLayout final_layout,
                                   VkImageLayout initial_layout = VK_IMAGE_LAYOUT_UNDEFINED);

inline VkExtent2D extent_of(PixelSize size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

/// For such a pass.
Handle<VkFramebuffer> make_framebuffer(const Device& device, VkRenderPass pass, VkImageView view,
                                       PixelSize size);

struct Shaders {
  std::span<const std::uint32_t> vertex_code;
  std::span<const std::uint32_t> fragment_code;
  VkVertexInputBindingDescription binding{};
  std::span<const VkVertexInputAttributeDescription> attributes;
  VkPrimitiveTopology topology{};
  std::array<VkBool32, 2> constants{};  ///< The specialization constants 0 and 1, for shaders that have them.
  Blend blend{};
  bool opaque = true;  ///< The target's alpha stays as it was cleared, as a compositor and a PNG need.
};

/// It blends colours whose alpha is multiplied in. Its viewport and scissor are dynamic.
Handle<VkPipeline> blended_pipeline(const Device& device, VkPipelineLayout layout, VkRenderPass pass,
                                    const Shaders& shaders);

}  // namespace toco::vulkan
