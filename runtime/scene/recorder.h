#pragma once

#include "runtime/compute/descriptors.h"
#include "runtime/scene/plan.h"
#include "runtime/scene/stock.h"

namespace toco::scene {

/// All that scenes keep on one device.
struct Studio {
  /// `device` must outlive it.
  explicit Studio(const vulkan::Device& device)
      : targets(device),
        pipelines(device, targets),
        scratch(device, pipelines.scene_set()),
        stock(device, scratch),
        shader_sets(device) {}

  Targets targets;
  Pipelines pipelines;
  Scratch scratch;
  Stock stock;
  compute::Descriptors shader_sets;
};

/// That size times `scale`, and at least one pixel.
PixelSize scaled(PixelSize size, float scale);

/// Records the passes of one scene, and gives the image that the last one draws.
///
/// Opaque meshes and brushes only store their surfaces, which are then lit once for each pixel. So a lamp
/// costs as much as it covers, a brush is traced by a small shader, and a surface function knows nothing of
/// light.
const Sheet& record_scene(VkCommandBuffer commands, Studio& studio, const Scene& scene, const Plan& plan,
                          PixelSize size);

}  // namespace toco::scene
