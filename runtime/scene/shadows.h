#pragma once

#include <span>
#include <vector>

#include "runtime/scene/lens.h"

namespace toco::scene {

constexpr std::size_t max_cascades = 2;

/// The sun's views for its shadow maps, from near to far, each `side` texels square. They share their axes
/// and depths. They cover what `camera`, at `eye` in the world, sees within the reach of the sun's shadows,
/// but no more than `casters` can shade; so there may be none. They move by whole texels, and so the edges of
/// shadows keep still while the camera moves.
std::vector<Lens> fit_cascades(const Lens& camera, glm::vec3 eye, const Light& sun,
                               std::span<const Sphere> casters, int side);

}  // namespace toco::scene
