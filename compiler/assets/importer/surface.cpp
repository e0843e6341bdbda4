#include "compiler/assets/importer/surface.h"

#include <meshoptimizer.h>

#include <numeric>
#include <vector>

#include "compiler/assets/importer/geometry.h"

namespace toco::assets {
namespace {

constexpr float crease_cosine = 0.6428F;
// Where more triangles than this meet, comparing each pair would take too long, and they stay flat.
constexpr std::size_t max_smoothed = 1024;

// Numbers the corners so that those whose first `bytes` bytes are equal get the same number.
std::vector<unsigned> group(std::span<const Vertex> corners, std::size_t bytes) {
  std::vector<unsigned> groups(corners.size());
  const meshopt_Stream stream{corners.data(), bytes, sizeof(Vertex)};
  meshopt_generateVertexRemapMulti(groups.data(), nullptr, corners.size(), corners.size(), &stream, 1);
  return groups;
}

std::span<const Vertex> triangle_of(std::span<const Vertex> corners, std::size_t corner) {
  return corners.subspan(corner - corner % 3, 3);
}

// Weighting by angle makes the result independent of how a polygon was cut into triangles.
float angle_at(std::span<const Vertex> corners, std::size_t corner) {
  const std::span<const Vertex> triangle = triangle_of(corners, corner);
  const Float3& here = corners[corner].position;
  const Float3 a = unit(triangle[(corner + 1) % 3].position - here);
  const Float3 b = unit(triangle[(corner + 2) % 3].position - here);
  return std::acos(std::clamp(dot(a, b), -1.0F, 1.0F));
}

Float3 face_normal(std::span<const Vertex> triangle) {
  return unit(cross(unit(triangle[1].position - triangle[0].position),
                    unit(triangle[2].position - triangle[0].position)));
}

void smooth_at_point(std::span<Vertex> corners, std::span<const std::uint32_t> meeting) {
  std::vector<std::pair<Float3, float>> faces;
  faces.reserve(meeting.size());
  for (const std::uint32_t corner : meeting)
    faces.emplace_back(face_normal(triangle_of(corners, corner)), angle_at(corners, corner));
  for (std::size_t i = 0; i < meeting.size(); ++i) {
    Float3& normal = corners[meeting[i]].normal;
    if (normal != Float3{}) continue;
    if (faces.size() <= max_smoothed) {
      for (const auto& [other, angle] : faces)
        if (dot(faces[i].first, other) > crease_cosine) normal = normal + other * angle;
      normal = unit(normal);
    }
    if (normal == Float3{}) normal = faces[i].first;
    if (normal == Float3{}) normal = {0, 1, 0};
  }
}

// The directions in which u and v rise across a triangle; zero if its uvs have no area.
std::pair<Float3, Float3> uv_directions(std::span<const Vertex> triangle) {
  const Float3 a = triangle[1].position - triangle[0].position;
  const Float3 b = triangle[2].position - triangle[0].position;
  const float au = triangle[1].uv[0] - triangle[0].uv[0];
  const float av = triangle[1].uv[1] - triangle[0].uv[1];
  const float bu = triangle[2].uv[0] - triangle[0].uv[0];
  const float bv = triangle[2].uv[1] - triangle[0].uv[1];
  const float area = au * bv - bu * av;
  if (area == 0) return {};
  const float sign = area < 0 ? -1 : 1;
  return {unit((a * bv - b * av) * sign), unit((b * au - a * bu) * sign)};
}

Float3 square_to(const Float3& normal, const Float3& direction) {
  const Float3 given = unit(direction);
  const Float3 rest = given - normal * dot(normal, given);
  if (dot(rest, rest) > 1e-6F) return unit(rest);
  return unit(cross(std::abs(normal[1]) < 0.9F ? Float3{0, 1, 0} : Float3{0, 0, -1}, normal));
}

}  // namespace

void complete_normals(std::span<Vertex> corners) {
  for (Vertex& corner : corners) corner.normal = unit(corner.normal);
  if (std::ranges::none_of(corners, [](const Vertex& corner) { return corner.normal == Float3{}; })) return;
  const std::vector<unsigned> points = group(corners, sizeof(Float3));
  std::vector<std::uint32_t> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t corner) { return points[corner]; });
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && points[order[end]] == points[order[first]]) ++end;
    smooth_at_point(corners, std::span(order).subspan(first, end - first));
  }
}

void complete_tangents(std::span<Vertex> corners) {
  std::vector<Float3> shares(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Vertex& corner = corners[i];
    shares[i] = unit(xyz(corner.tangent));
    if (shares[i] != Float3{}) continue;
    const auto [along_u, along_v] = uv_directions(triangle_of(corners, i));
    // A normal map's green points up the image, which is toward falling v.
    corner.tangent = {0, 0, 0, dot(cross(corner.normal, along_u), along_v) > 0 ? -1.0F : 1.0F};
    shares[i] = along_u * angle_at(corners, i);
  }
  const std::vector<unsigned> vertices = group(corners, sizeof(Vertex));
  std::vector<Float3> sums(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) sums[vertices[i]] = sums[vertices[i]] + shares[i];
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Float3 tangent = square_to(corners[i].normal, sums[vertices[i]]);
    corners[i].tangent = {tangent[0], tangent[1], tangent[2], corners[i].tangent[3] < 0 ? -1.0F : 1.0F};
  }
}

}  // namespace toco::assets
