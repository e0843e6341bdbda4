// Laying out the commands that read whole arrays or images: grids of colours, points, shaders and scenes.
#pragma once

#include "runtime/draw/easel.h"
#include "runtime/draw/placement.h"

namespace toco {

void add_image(const Picture::Command& command, const Picture::Image& image, const Placement& placement,
               Easel& easel);
void add_points(const Picture::Command& command, const Picture::Points& points, const Placement& placement,
                Easel& easel);
void add_shading(const Picture::Command& command, const Picture::Shading& shading, const Placement& placement,
                 Easel& easel);
void add_scene(const Picture::Command& command, const std::shared_ptr<const scene::Scene>& scene,
               const Placement& placement, Easel& easel);

/// Stretches a whole texture of the list over some pixels.
void add_texture(std::size_t texture, const Box& area, Rgba tint, bool smooth, Easel& easel);

}  // namespace toco
