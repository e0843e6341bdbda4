#pragma once

#include <array>
#include <map>
#include <tuple>

#include "runtime/compute/pipelines.h"
#include "runtime/draw/draw_list.h"
#include "runtime/vulkan/pipeline.h"

namespace toco::vulkan {

/// The pipelines that draw pictures, each made on first use. They blend colours whose alpha is multiplied in,
/// and their viewport and scissor are dynamic.
///
/// Set 0 has a uniform block and some storage buffers, as for a kernel: a shader's arrays, or else the list's
/// words and then the draw's own array. Set 1 is a texture. Quads come as instances from vertex buffer 0.
class DrawPipelines {
 public:
  using Pipeline = compute::Pipelines::Pipeline;

  /// The push constants, and the stages that get them.
  struct Push {
    std::array<float, 2> target_size{};
    std::array<float, 2> texture_size{};
    float last_level = 0;
  };
  static constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

  /// `device` must outlive it.
  explicit DrawPipelines(const Device& device);

  /// `opaque` is as in `Shaders`, and is always the same for one pass.
  /// @throws Error if the device lacks what the draw's shader needs.
  const Pipeline& find(const Draw& draw, VkRenderPass pass, bool opaque);

  /// Forgets shaders that have long gone unused. No commands may be using any pipeline.
  void start_frame();

 private:
  struct Known {
    Pipeline pipeline;
    std::uint64_t last_frame = 0;
  };

  const compute::Pipelines::Layout& layout(std::size_t buffers);

  const Device* device_;
  Descriptor texture_;  ///< For its layout.
  std::map<std::size_t, compute::Pipelines::Layout> layouts_;
  /// By the draw's kind, blend mode, gradient and shader's id.
  std::map<std::tuple<VkRenderPass, Draw::Kind, Blend, bool, std::uint64_t>, Known> known_;
  std::uint64_t frame_ = 0;
};

}  // namespace toco::vulkan
