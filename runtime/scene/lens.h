#pragma once

#include <array>
#include <glm/geometric.hpp>

#include "runtime/geometry.h"
#include "runtime/scene/scene.h"

namespace toco::scene {

/// Where a unit quaternion takes x, y and z.
std::array<glm::vec3, 3> axes_of(glm::vec4 rotation);

/// What a camera or the sun sees: the start of frame.glsl's `Frame`. Depth goes from 1 at the near plane to 0
/// at the far one, which spreads a float's precision evenly.
struct Lens {
  glm::vec3 origin{};
  float near = 0;
  glm::vec3 right{};
  float half_width = 0;  ///< In perspective, this and `half_height` are those at a distance of 1.
  glm::vec3 up{};
  float half_height = 0;
  glm::vec3 ahead{};
  float orthographic = 0;  ///< 0 or 1.
  glm::vec4 to_depth{};    ///< A distance d ahead has the depth (x d + y) / (z d + w),
  glm::vec4 from_depth{};  ///< and the same with these goes back.

  /// A camera at the origin, which draws a picture of that size.
  static Lens of(const Camera& camera, PixelSize size);
  /// Sets the last two members, for a lens that has the others.
  void reach(float far);

  /// How much wider the view is at that distance than `half_width` says.
  [[nodiscard]] float spread(float distance) const { return to_depth.z * distance + to_depth.w; }
  /// The rectangle of the picture that a ball can cover, as two corners from -1 to 1, with y down.
  [[nodiscard]] glm::vec4 cover(const Sphere& sphere) const;
};

/// Tells what a lens may see.
class Frustum {
 public:
  explicit Frustum(const Lens& lens);

  /// False only if all of the ball is out of view, or it has a NaN.
  [[nodiscard]] bool touches(const Sphere& sphere) const {
    bool inside = true;
    for (const glm::vec4& plane : planes_)
      inside &= glm::dot(glm::vec3(plane), sphere.center) + plane.w >= -sphere.radius;
    return inside;
  }

 private:
  std::array<glm::vec4, 6> planes_{};
};

}  // namespace toco::scene
