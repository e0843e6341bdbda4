#include "runtime/scene/shadows.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>

namespace toco::scene {
namespace {

/// The share of the shadows' reach that the nearer cascade covers.
constexpr float near_share = 0.3F;
/// Texels round what a map covers, for snapping and filtering.
constexpr float margin = 8;

/// Along the sun's axes.
struct Box {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  [[nodiscard]] bool covers_area() const { return low.x < high.x && low.y < high.y; }
  [[nodiscard]] float width() const { return std::max(high.x - low.x, high.y - low.y); }
  [[nodiscard]] Box within(const Box& other) const {
    return {glm::max(low, other.low), glm::min(high, other.high)};
  }
};

Box box_round(const Sphere& sphere, const Lens& sun) {
  const glm::vec3 center(glm::dot(sphere.center, sun.right), glm::dot(sphere.center, sun.up),
                         glm::dot(sphere.center, sun.ahead));
  return {center - sphere.radius, center + sphere.radius};
}

/// A ball round the view up to a distance. Its size does not change as the camera turns.
Sphere view_up_to(const Lens& camera, float distance) {
  const float corner = std::hypot(camera.half_width, camera.half_height) * camera.spread(distance);
  const float middle = camera.orthographic > 0
                           ? distance / 2
                           : std::min(distance, (distance * distance + corner * corner) / (2 * distance));
  return {camera.ahead * middle, std::hypot(distance - middle, corner)};
}

Lens covering(Lens sun, const Box& area, glm::vec3 eye, int side) {
  // Sizes go in steps, so that they seldom change.
  const float width = std::exp2(std::ceil(std::log2(std::max(area.width(), 1e-4F)) * 4) / 4);
  const double texel = width / (static_cast<float>(side) - 2 * margin);
  const auto snapped = [&](int axis, glm::vec3 direction) {
    const double start = glm::dot(glm::dvec3(eye), glm::dvec3(direction));
    const double middle = start + (area.low[axis] + area.high[axis]) / 2;
    return direction * static_cast<float>(std::round(middle / texel) * texel - start);
  };
  sun.origin += snapped(0, sun.right) + snapped(1, sun.up);
  sun.half_width = sun.half_height = static_cast<float>(texel * side / 2);
  return sun;
}

}  // namespace

std::vector<Lens> fit_cascades(const Lens& camera, glm::vec3 eye, const Light& sun,
                               std::span<const Sphere> casters, int side) {
  Lens lens{.ahead = sun.direction, .orthographic = 1};
  lens.right = glm::normalize(
      glm::cross(lens.ahead, std::abs(lens.ahead.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1)));
  lens.up = glm::cross(lens.right, lens.ahead);

  const Box seen = box_round(view_up_to(camera, sun.shadow), lens);
  Box shaded;
  for (const Sphere& caster : casters) {
    const Box box = box_round(caster, lens);
    if (!std::isfinite(box.width()) || !box.within(seen).covers_area() || box.low.z > seen.high.z) continue;
    shaded = {glm::min(shaded.low, box.low), glm::max(shaded.high, box.high)};
  }
  const Box far = shaded.within(seen);
  if (!far.covers_area()) return {};

  const float depth = std::max(far.high.z - shaded.low.z, 1e-4F);
  lens.origin = lens.ahead * (shaded.low.z - depth * 0.01F);
  lens.reach(depth * 1.02F);
  const Box near = shaded.within(box_round(view_up_to(camera, sun.shadow * near_share), lens));
  if (!near.covers_area() || near.width() > far.width() * 0.7F) return {covering(lens, far, eye, side)};
  return {covering(lens, near, eye, side), covering(lens, far, eye, side)};
}

}  // namespace toco::scene
