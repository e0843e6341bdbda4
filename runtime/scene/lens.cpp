#include "runtime/scene/lens.h"

#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/quaternion.hpp>

namespace toco::scene {
namespace {

/// The least and the most of x / z over a circle that lies wholly at z > 0.
glm::vec2 tangents(float x, float z, float radius) {
  const float along = std::sqrt(x * x + z * z - radius * radius);
  return {(x * along - z * radius) / (z * along + x * radius),
          (x * along + z * radius) / (z * along - x * radius)};
}

}  // namespace

std::array<glm::vec3, 3> axes_of(glm::vec4 rotation) {
  const glm::mat3 turn = glm::mat3_cast(glm::quat(rotation.w, rotation.x, rotation.y, rotation.z));
  return {turn[0], turn[1], turn[2]};
}

Lens Lens::of(const Camera& camera, PixelSize size) {
  const std::array axes = axes_of(camera.rotation);
  const float half_height = camera.height > 0 ? camera.height / 2 : std::tan(camera.fov / 2);
  Lens lens{.near = camera.near,
            .right = axes[0],
            .half_width = half_height * static_cast<float>(size.width) / static_cast<float>(size.height),
            .up = axes[1],
            .half_height = half_height,
            .ahead = -axes[2],
            .orthographic = camera.height > 0 ? 1.0F : 0.0F};
  lens.reach(camera.far);
  return lens;
}

void Lens::reach(float far) {
  const float slope = (orthographic > 0 ? -1 : -near) / (far - near);
  to_depth = {slope, -slope * far, 1 - orthographic, orthographic};
  from_depth = {-to_depth.w, to_depth.y, to_depth.z, -to_depth.x};
}

glm::vec4 Lens::cover(const Sphere& sphere) const {
  const glm::vec3 p = sphere.center - origin;
  const float z = glm::dot(p, ahead);
  const auto extent = [&](float x) {
    return orthographic > 0 ? glm::vec2(x - sphere.radius, x + sphere.radius) : tangents(x, z, sphere.radius);
  };
  if (orthographic == 0 && z < sphere.radius * 1.01F) return {-1, -1, 1, 1};
  const glm::vec2 across = extent(glm::dot(p, right)) / half_width;
  const glm::vec2 down = extent(-glm::dot(p, up)) / half_height;
  return glm::clamp(glm::vec4(across.x, down.x, across.y, down.y), -1.0F, 1.0F);
}

// Each plane is one of clip space's six bounds.
Frustum::Frustum(const Lens& lens) {
  const glm::vec4 x(lens.right / lens.half_width, 0);
  const glm::vec4 y(lens.up / lens.half_height, 0);
  const glm::vec4 w(lens.ahead * lens.to_depth.z, lens.to_depth.w);
  const float far = lens.from_depth.y / lens.from_depth.w;
  planes_ = {w + x, w - x, w + y, w - y, glm::vec4(lens.ahead, -lens.near), glm::vec4(-lens.ahead, far)};
  for (glm::vec4& plane : planes_) {
    plane /= glm::length(glm::vec3(plane));
    plane.w -= glm::dot(glm::vec3(plane), lens.origin);
  }
}

}  // namespace toco::scene
