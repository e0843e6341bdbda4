#include "runtime/scene/scene_renderer.h"

#include <algorithm>

#include "runtime/scene/recorder.h"

namespace toco::scene {

SceneRenderer::SceneRenderer(const vulkan::Device& device) : device_(&device) {}
SceneRenderer::~SceneRenderer() = default;

void SceneRenderer::start_frame() {
  if (studio_ == nullptr) return;
  studio_->targets.start_frame();
  studio_->pipelines.start_frame();
  studio_->scratch.start_frame();
  studio_->stock.start_frame();
  studio_->shader_sets.start_over();
  studio_->shader_sets.forget_contents();
}

SceneRenderer::Drawn SceneRenderer::record(VkCommandBuffer commands, const Scene& scene, PixelSize size,
                                           Patience patience) {
  if (studio_ == nullptr) studio_ = std::make_unique<Studio>(*device_);
  const auto most = static_cast<float>(std::min(device_->properties().limits.maxImageDimension2D, 8192U));
  const PixelSize drawn =
      scaled(size, std::min(scene.view.scale, most / static_cast<float>(std::max(size.width, size.height))));
  const Plan plan(scene, drawn, patience);
  const Sheet& picture = record_scene(commands, *studio_, scene, plan, drawn);
  return {picture.image.view(), picture.size};
}

std::uint64_t SceneRenderer::uploads() const { return studio_ != nullptr ? studio_->stock.uploads() : 0; }

}  // namespace toco::scene
