#include "compiler/assets/importer/finish_model.h"

#include <meshoptimizer.h>

#include <limits>

#include "compiler/assets/importer/file_bytes.h"
#include "compiler/assets/importer/geometry.h"
#include "compiler/assets/importer/surface.h"
#include "vm/assets/pose.h"

namespace toco::assets {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::size_t min_simplified_triangles = 64;
// For each level, as a share of the part's size.
constexpr float max_step_error = 0.05F;
constexpr float overdraw_threshold = 1.05F;

constexpr float huge = std::numeric_limits<float>::max();
constexpr Bounds nowhere{{huge, huge, huge}, {-huge, -huge, -huge}};

void check_finite(std::span<const float> numbers, const char* what) {
  if (!std::ranges::all_of(numbers, [](float x) { return std::isfinite(x); }))
    damaged(std::string(what) + " is not a finite number");
}

// Drops the triangles that have two corners in one place.
void clean(std::vector<Vertex>& corners) {
  for (Vertex& corner : corners) {
    check_finite(corner.position, "the position of a vertex");
    // Vertices are compared by their bytes, and adding zero turns -0 into 0.
    corner.position = corner.position + Float3{};
    corner.normal = corner.normal + Float3{};
    for (float& part : corner.uv) part = std::isfinite(part) ? part + 0 : 0;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Float3 a = corners[i].position;
    const Float3 b = corners[i + 1].position;
    const Float3 c = corners[i + 2].position;
    if (a == b || b == c || a == c) continue;
    for (std::size_t k = 0; k < 3; ++k) corners[kept++] = corners[i + k];
  }
  corners.resize(kept);
}

struct Mesh {
  std::vector<Vertex> vertices;
  Indices indices;

  [[nodiscard]] const float* positions() const { return vertices.front().position.data(); }
};

Mesh weld_and_order(const std::vector<Vertex>& corners) {
  Mesh mesh{.indices = Indices(corners.size())};
  std::uint32_t* indices = mesh.indices.data();
  const std::size_t count = corners.size();
  const std::size_t unique =
      meshopt_generateVertexRemap(indices, nullptr, count, corners.data(), count, sizeof(Vertex));
  mesh.vertices.resize(unique);
  meshopt_remapVertexBuffer(mesh.vertices.data(), corners.data(), count, sizeof(Vertex), indices);
  meshopt_optimizeVertexCache(indices, indices, count, unique);
  meshopt_optimizeOverdraw(indices, indices, count, mesh.positions(), unique, sizeof(Vertex),
                           overdraw_threshold);
  meshopt_optimizeVertexFetch(mesh.vertices.data(), indices, count, mesh.vertices.data(), unique,
                              sizeof(Vertex));
  return mesh;
}

// About a third of the triangles, or none if they will not go. Adds what that costs to `error`.
Indices simplify(const Mesh& mesh, const Indices& from, bool keep_border, float& error) {
  const std::size_t vertices = mesh.vertices.size();
  const std::size_t target = from.size() / 9 * 3;
  const std::size_t worthwhile = from.size() * 3 / 4;
  Indices fewer(from.size());
  float step = 0;
  std::size_t count =
      meshopt_simplify(fewer.data(), from.data(), from.size(), mesh.positions(), vertices, sizeof(Vertex),
                       target, max_step_error, keep_border ? meshopt_SimplifyLockBorder : 0, &step);
  // That keeps seams, and a flat-shaded mesh is all seams.
  if (count > worthwhile)
    count = meshopt_simplifySloppy(fewer.data(), from.data(), from.size(), mesh.positions(), vertices,
                                   sizeof(Vertex), target, max_step_error, &step);
  error += step * meshopt_simplifyScale(mesh.positions(), vertices, sizeof(Vertex));
  if (count > worthwhile || !std::isfinite(error)) return {};
  fewer.resize(count);
  meshopt_optimizeVertexCache(fewer.data(), fewer.data(), count, vertices);
  return fewer;
}

void include(Bounds& bounds, const Float3& point) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = std::min(bounds.low[axis], point[axis]);
    bounds.high[axis] = std::max(bounds.high[axis], point[axis]);
  }
}

// A skinned vertex is an average of where its joints take it, so it stays inside a box that holds, for each
// joint, where that joint takes the box of its vertices.
Bounds bounds_in_motion(const ModelData& model, std::span<const Vertex> vertices) {
  Bounds all = nowhere;
  std::vector<Bounds> boxes(model.joints.size(), nowhere);
  for (const Vertex& vertex : vertices) {
    include(all, vertex.position);
    for (std::size_t i = 0; i < 4; ++i)
      if (vertex.weights[i] > 0) include(boxes[vertex.joints[i]], vertex.position);
  }
  std::vector<Affine> skin(boxes.size());
  const auto include_pose = [&](std::span<const JointPose> pose) {
    skin_matrices(model.joints, pose, skin);
    for (std::size_t j = 0; j < boxes.size(); ++j) {
      const auto& [low, high] = boxes[j];
      if (low[0] > high[0]) continue;
      for (const float x : {low[0], high[0]})
        for (const float y : {low[1], high[1]})
          for (const float z : {low[2], high[2]}) include(all, transform_point(skin[j], {x, y, z}));
    }
  };
  std::vector<JointPose> rest;
  for (const Joint& joint : model.joints) rest.push_back(joint.rest);
  include_pose(rest);
  for (std::size_t first = 0; first < model.poses.size(); first += boxes.size())
    include_pose(std::span(model.poses).subspan(first));
  check_finite(all.low, "the position of a posed vertex");
  check_finite(all.high, "the position of a posed vertex");
  return all;
}

void add_part(ModelData& model, std::uint32_t material, const Mesh& mesh, bool keep_border) {
  Part part{.material = material, .bounds = bounds_in_motion(model, mesh.vertices), .level_count = 0};
  const auto first_vertex = static_cast<std::uint32_t>(model.vertices.size());
  model.vertices.insert(model.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
  float error = 0;
  for (Indices level = mesh.indices; !level.empty(); level = simplify(mesh, level, keep_border, error)) {
    part.levels[part.level_count++] = {static_cast<std::uint32_t>(model.indices.size()),
                                       static_cast<std::uint32_t>(level.size()), error};
    for (const std::uint32_t index : level) model.indices.push_back(first_vertex + index);
    if (part.level_count == max_levels_of_detail || level.size() < 3 * min_simplified_triangles) break;
  }
  model.parts.push_back(part);
}

void check_skeleton(const ModelData& model) {
  const auto check_pose = [](const JointPose& pose) {
    check_finite(pose.position, "the position of a joint");
    check_finite(pose.scale, "the scale of a joint");
  };
  for (const Joint& joint : model.joints) {
    check_pose(joint.rest);
    for (const Float4& row : joint.inverse_bind) check_finite(row, "the bind pose of a joint");
  }
  std::ranges::for_each(model.poses, check_pose);
}

}  // namespace

std::string finish_model(Draft draft) {
  ModelData& model = draft.data;
  if (model.source_triangles == 0 && model.animations.empty())
    throw Error("it has no triangles and no animations");
  check_skeleton(model);
  // Parts meet at their borders, and would crack apart if those moved.
  const bool keep_borders = draft.corners.size() > 1;
  for (std::uint32_t material = 0; material < draft.corners.size(); ++material) {
    std::vector<Vertex> corners = std::move(draft.corners[material]);
    clean(corners);
    if (corners.empty()) continue;
    complete_normals(corners);
    complete_tangents(corners);
    add_part(model, material, weld_and_order(corners), keep_borders);
  }
  return write_model(model);
}

}  // namespace toco::assets
