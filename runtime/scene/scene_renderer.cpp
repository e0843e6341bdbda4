#include "runtime/scene/scene_renderer.h"

#include "vm/error.h"

namespace toco::scene {

class SceneRenderer::State {};

SceneRenderer::SceneRenderer(const vulkan::Device& device) : device_(&device) {}
SceneRenderer::~SceneRenderer() = default;

void SceneRenderer::start_frame() {}

SceneRenderer::Drawn SceneRenderer::record(VkCommandBuffer, const Scene&, PixelSize, Patience) {
  throw Error("this release cannot draw a scene");
}

}  // namespace toco::scene
