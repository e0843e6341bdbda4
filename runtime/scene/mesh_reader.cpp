#include "runtime/scene/mesh_reader.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "vm/error.h"

namespace toco::scene {
namespace {

/// A mesh is forgotten after this many scenes without it. A frame may have several.
constexpr std::uint64_t kept_scenes = 8;

std::uint64_t hash_of(const Array* array, std::uint64_t hash) {
  to_host(array);
  for (std::size_t k = 0; length_of(array) > 0 && k < array->layout->columns.size(); ++k) {
    const std::size_t bytes = size_of(array->layout->columns[k]) * static_cast<std::size_t>(array->length);
    hash = XXH3_64bits_withSeed(array->column(k), bytes, hash);
  }
  return hash;
}

template <class Vector>
bool is_finite(const Vector& v) {
  return glm::all(glm::lessThanEqual(glm::abs(v), Vector(max_number)));
}

glm::vec3 unit_or(glm::vec3 v, glm::vec3 otherwise) {
  const float length = glm::length(v);
  return length > 1e-18F && std::isfinite(length) ? v / length : otherwise;
}

/// Sums over a vertex's triangles, each weighted by its size.
struct Around {
  glm::vec3 normal{};
  glm::vec3 rising_u{};
  glm::vec3 rising_v{};
};

Sphere bounds_of(const Mesh& mesh) {
  if (mesh.indices.empty()) return {};
  const auto position = [&](std::uint32_t index) {
    const assets::Float3& p = mesh.vertices[index].position;
    return glm::vec3(p[0], p[1], p[2]);
  };
  glm::vec3 low(max_number);
  glm::vec3 high(-max_number);
  for (const std::uint32_t index : mesh.indices) {
    low = glm::min(low, position(index));
    high = glm::max(high, position(index));
  }
  const glm::vec3 center = (low + high) * 0.5F;
  float squared = 0;
  for (const std::uint32_t index : mesh.indices)
    squared = std::max(squared, glm::dot(position(index) - center, position(index) - center));
  return {center, std::sqrt(squared)};
}

}  // namespace

MeshReader::MeshReader(Place vertex)
    : corners_(vertex, [](Binder& bind, Corner& corner) {
        bind("position", corner.position);
        bind("normal", corner.normal);
        bind("uv", corner.uv);
      }) {}

void MeshReader::start_scene() {
  in_scene_.clear();
  ++scenes_;
  std::erase_if(known_, [&](const auto& entry) { return entry.second.last_scene + kept_scenes < scenes_; });
}

std::shared_ptr<const Mesh> MeshReader::read(const Array* vertices, const Array* indices) {
  std::shared_ptr<const Mesh>& found = in_scene_[{vertices, indices}];
  if (found != nullptr) return found;
  if (std::cmp_greater(std::max(length_of(vertices), length_of(indices) / 3), max_mesh_size)) {
    throw Error(fmt::format("a mesh has {} vertices and {} triangles, and the limit for each is {}",
                            length_of(vertices), length_of(indices) / 3, max_mesh_size));
  }
  const std::uint64_t hash = hash_of(indices, hash_of(vertices, 0)) | 1U;
  Known& known = known_[hash];
  known.last_scene = scenes_;
  if (known.mesh == nullptr) {
    auto mesh = std::make_shared<Mesh>(make(vertices, indices));
    mesh->hash = hash;
    known.mesh = std::move(mesh);
  }
  return found = known.mesh;
}

Mesh MeshReader::make(const Array* vertices, const Array* indices) const {
  std::vector<Corner> corners(static_cast<std::size_t>(length_of(vertices)));
  std::vector<bool> usable(corners.size(), true);
  for (std::size_t k = 0; k < corners.size(); ++k) {
    if (corners_.read(*vertices, k, corners[k])) continue;
    usable[k] = is_finite(corners[k].position);
    if (!is_finite(corners[k].uv)) corners[k].uv = {};
  }

  Mesh mesh;
  std::vector<Around> around(corners.size());
  const auto all = indices != nullptr ? indices->items<std::uint32_t>(0) : std::span<const std::uint32_t>();
  mesh.indices.reserve(all.size());
  for (std::size_t first = 0; first + 3 <= all.size(); first += 3) {
    const auto triangle = all.subspan(first, 3);
    if (!std::ranges::all_of(triangle, [&](std::uint32_t k) { return k < corners.size() && usable[k]; }))
      continue;
    const Corner& a = corners[triangle[0]];
    const std::array edges{corners[triangle[1]].position - a.position,
                           corners[triangle[2]].position - a.position};
    const std::array steps{corners[triangle[1]].uv - a.uv, corners[triangle[2]].uv - a.uv};
    const float way = steps[0].x * steps[1].y < steps[1].x * steps[0].y ? -1 : 1;
    for (const std::uint32_t k : triangle) {
      mesh.indices.push_back(k);
      around[k].normal += glm::cross(edges[0], edges[1]);
      around[k].rising_u += (edges[0] * steps[1].y - edges[1] * steps[0].y) * way;
      around[k].rising_v += (edges[1] * steps[0].x - edges[0] * steps[1].x) * way;
    }
  }

  mesh.vertices.reserve(corners.size());
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const glm::vec3 p = corners[k].position;
    const glm::vec3 n = unit_or(corners[k].normal, unit_or(around[k].normal, {0, 1, 0}));
    const glm::vec3 t = unit_or(around[k].rising_u, {1, 0, 0});
    // A normal map's green points to the top of its image, where v is least.
    const float handed = glm::dot(glm::cross(n, t), around[k].rising_v) > 0 ? -1 : 1;
    mesh.vertices.push_back({.position = {p.x, p.y, p.z},
                             .normal = {n.x, n.y, n.z},
                             .tangent = {t.x, t.y, t.z, handed},
                             .uv = {corners[k].uv.x, corners[k].uv.y}});
  }
  mesh.bounds = bounds_of(mesh);
  return mesh;
}

}  // namespace toco::scene
