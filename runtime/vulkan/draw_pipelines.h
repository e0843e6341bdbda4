#pragma once

#include <map>

#include "runtime/compute/pipelines.h"
#include "runtime/draw/picture.h"
#include "runtime/vulkan/pipeline.h"

namespace toco::vulkan {

/// The pipelines that draw pictures in one kind of pass, each made on first use. Like kernels they have a
/// uniform block and some storage buffers, and they get the target's size as the vertex shader's two push
/// constants. They blend colours whose alpha is multiplied in. Their viewport and scissor are dynamic.
class DrawPipelines {
 public:
  using Pipeline = compute::Pipelines::Pipeline;

  /// Both must outlive it.
  DrawPipelines(const Device& device, VkRenderPass pass) : device_(&device), pass_(pass) {}

  /// It takes `Quad`s as instances from vertex buffer 0, and their texels from its one buffer.
  const Pipeline& quads();
  /// It takes three vertices for each point.
  const Pipeline& points();
  /// It takes three vertices, which cover the target.
  /// @throws Error if the device lacks what the shader needs.
  const Pipeline& shading(const Shader& shader);

  /// Forgets shaders that have long gone unused. No commands may be using any pipeline.
  void start_frame();

 private:
  struct Shading {
    Pipeline pipeline;
    std::uint64_t last_frame = 0;
  };

  const compute::Pipelines::Layout& layout(std::size_t buffers);
  Pipeline make(std::size_t buffers, const Shaders& shaders);

  const Device* device_;
  VkRenderPass pass_;
  std::map<std::size_t, compute::Pipelines::Layout> layouts_;
  Pipeline quads_;
  Pipeline points_;
  std::map<std::uint64_t, Shading> shadings_;  ///< By id.
  std::uint64_t frame_ = 0;
};

}  // namespace toco::vulkan
