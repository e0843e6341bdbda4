// A model as a reader leaves it, before it is welded, ordered and simplified.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vm/assets/model.h"

namespace toco::assets {

/// With each use of a mesh by a node counted.
inline constexpr std::uint64_t max_triangles = 4'000'000;
/// Joints times frames, over all animations.
inline constexpr std::uint64_t max_poses = 8'000'000;

/// A vertex with no normal and no tangent. `finish_model` makes those that are left so.
inline constexpr Vertex bare_vertex{.normal = {}, .tangent = {}};

struct Draft {
  ModelData data;  ///< All but vertices, indices and parts.
  /// For each material, three vertices for each of its triangles.
  std::vector<std::vector<Vertex>> corners;
};

/// Each of these throws an Error that gives the limit, if the count passes it.
void check_triangle_count(std::uint64_t count);
void check_joint_count(std::uint64_t count);
void check_pose_count(std::uint64_t count);

/// Keeps the four joints that pull hardest on a vertex.
class Influences {
 public:
  void add(std::uint16_t joint, float weight);
  [[nodiscard]] bool empty() const { return weights_[0] == 0; }
  /// Sets the vertex's joints, and weights that sum to 255. With no influence, it follows joint 0.
  void give_to(Vertex& vertex) const;

 private:
  std::array<std::uint16_t, 4> joints_{};
  Float4 weights_{};  // Falling.
};

}  // namespace toco::assets
