#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>

#include "runtime/scene/binding.h"
#include "runtime/scene/scene.h"

namespace toco::scene {

/// Makes a program's meshes fit to draw, and knows those that it has lately made by a hash of their arrays.
/// It holds no reference to an array, since that would keep the program from updating it in place.
class MeshReader {
 public:
  /// `vertex` is a `stage.Vertex`.
  explicit MeshReader(Place vertex);

  /// Call it before each scene. The arrays must not change until the next.
  void start_scene();
  /// Triangles with an index out of range, or with a corner that is not finite, are left out. A normal that
  /// is zero or not finite becomes the mean of its triangles'.
  /// @throws Error past `max_mesh_size`.
  std::shared_ptr<const Mesh> read(const Array* vertices, const Array* indices);

 private:
  struct Corner {
    glm::vec3 position{};
    glm::vec3 normal{};
    glm::vec2 uv{};
  };
  struct Known {
    std::shared_ptr<const Mesh> mesh;
    std::uint64_t last_scene = 0;
  };

  [[nodiscard]] Mesh make(const Array* vertices, const Array* indices) const;

  Binding<Corner> corners_;
  std::map<std::pair<const Array*, const Array*>, std::shared_ptr<const Mesh>> in_scene_;
  std::unordered_map<std::uint64_t, Known> known_;
  std::uint64_t scenes_ = 0;
};

}  // namespace toco::scene
