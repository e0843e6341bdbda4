// The images that a scene is drawn in, and the render passes over them.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <list>
#include <map>
#include <vector>

#include "runtime/geometry.h"
#include "runtime/vulkan/device.h"

namespace toco::scene {

constexpr VkFormat light_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat byte_format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

/// An image that shaders can sample: of colours or depths, and perhaps with mip levels.
struct Sheet {
  Sheet(const vulkan::Device& device, PixelSize pixels, VkFormat its_format, VkImageUsageFlags usage,
        std::uint32_t levels = 1);

  /// The layout in which it is sampled, and in which passes leave it.
  [[nodiscard]] VkImageLayout layout() const;

  PixelSize size;
  VkFormat format;
  vulkan::Image image;
};

/// The kinds of render pass, each with its attachments.
enum class Step : std::uint8_t {
  Shadows,   ///< Depth, cleared.
  Surfaces,  ///< Emitted light, cleared; colour and metallic; normal and roughness; depth, cleared.
  Lighting,  ///< That light, and that depth, which is only read.
  Effect,    ///< Light.
  Toned,     ///< Bytes.
};

/// Hands out the images of one frame, and keeps them for the next.
class Targets {
 public:
  /// `device` must outlive it.
  explicit Targets(const vulkan::Device& device);

  [[nodiscard]] VkRenderPass pass(Step step) const {
    return passes_.at(static_cast<std::size_t>(step)).get();
  }

  /// Frees the images that the last frame did not use. No commands may be using any.
  void start_frame();
  /// An image that nothing else in this frame has.
  const Sheet& take(PixelSize size, VkFormat format);
  /// Starts a pass over images of one size, with the viewport on all of it.
  void begin(VkCommandBuffer commands, Step step, std::initializer_list<const Sheet*> attachments);

 private:
  struct Target {
    Sheet sheet;
    bool taken = false;
  };

  const vulkan::Device* device_;
  std::array<vulkan::Handle<VkRenderPass>, 5> passes_;
  std::list<Target> targets_;
  std::map<std::pair<Step, std::vector<VkImageView>>, vulkan::Handle<VkFramebuffer>> framebuffers_;
};

/// Ends a pass of `Step::Lighting`, whose shaders may have sampled its depths.
void end_lighting(VkCommandBuffer commands);

/// Sets the viewport and the scissor to a rectangle at the top of the target.
void set_area(VkCommandBuffer commands, int left, PixelSize size);

}  // namespace toco::scene
