// One tick's scene, as `ScenePort` reads it. All its numbers are finite, and its positions are relative to
// the camera, so that floats are most exact where they are seen.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vm/asset.h"
#include "vm/assets/model.h"
#include "vm/shader.h"

namespace toco::scene {

/// What one scene may hold: of copies, brushes and sprites together; of a mesh's vertices, and of its
/// triangles; and of the passes of effects.
constexpr std::size_t max_things = std::size_t{1} << 22;
constexpr std::size_t max_mesh_size = std::size_t{1} << 23;
constexpr std::size_t max_passes = 64;
/// Of one array that a shader reads: the 128 MiB that every Vulkan device allows.
constexpr std::size_t max_shader_words = std::size_t{1} << 25;

/// An sRGB colour as 0xRRGGBBAA.
using Packed = std::uint32_t;

/// As `stage.Camera`, with sensible limits. The rotation is a unit quaternion.
struct Camera {
  glm::vec3 position{};
  glm::vec4 rotation{0, 0, 0, 1};
  float fov = 1;
  float height = 0;
  float near = 0.1F;
  float far = 1000;
};

/// As `stage.View`.
struct View {
  Camera camera;
  float exposure = 1;
  float scale = 1;
  bool antialias = false;
  bool tone_map = false;
};

/// As `stage.Sky`. It starts as the light of a scene that has none.
struct Sky {
  Packed top = 0xffffffff;
  Packed horizon = 0xd0d0d0ff;
  Packed ground = 0x808080ff;
  float light = 0.25F;
  bool visible = false;
};

/// As `stage.Fog`.
struct Fog {
  Packed color = 0;
  float start = 0;
  float density = 0;
};

/// As `stage.Light`. The direction has length 1.
struct Light {
  glm::vec3 position{};
  glm::vec3 direction{};
  Packed color = 0;
  float intensity = 0;
  float range = 0;
  float inner = 0;
  float outer = 0;
  float shadow = 0;
};

/// A shader with what it captures.
struct Shading {
  std::shared_ptr<const Shader> shader;
  std::vector<std::uint32_t> values;  ///< Two words for each number.
  std::vector<std::vector<std::uint32_t>> arrays;
};

/// A material's maps, in the order of their bindings.
enum Map : std::uint8_t { ColorMap, NormalMap, MetallicRoughnessMap, EmissionMap, MapCount };

/// The push constants of material.glsl. Colours are sRGB.
struct Finish {
  glm::vec4 color{1};
  glm::vec4 emission{};  ///< And its strength.
  float metallic = 0;
  float roughness = 0.6F;
  float cutout = 0;
  float bumpiness = 1;
  glm::vec2 tiling{1};
  std::uint32_t first_joint = 0;
};

/// As `stage.Material`.
struct Material {
  Finish finish;
  std::array<std::shared_ptr<const Asset>, MapCount> maps;
  std::shared_ptr<const Shading> surface;
  bool transparent = false;
  bool two_sided = false;
  bool unlit = false;
};

/// A ball that holds something.
struct Sphere {
  glm::vec3 center{};
  float radius = 0;
};

/// A computed mesh. Its indices are in range, and its normals have length 1.
struct Mesh {
  std::uint64_t hash = 0;  ///< Of what it was made from. Never 0.
  std::vector<assets::Vertex> vertices;
  std::vector<std::uint32_t> indices;
  Sphere bounds;
};

/// A copy of a mesh, as scene_mesh.vert reads it.
struct Instance {
  std::array<glm::vec4, 3> rows{};  ///< Of its transform, which flattens nothing.
  Packed color = 0;
  float scale = 0;  ///< The most that it stretches anything; negative if it mirrors.
};

/// As `stage.Meshes`.
struct Meshes {
  struct Level {
    std::shared_ptr<const Mesh> mesh;
    float from = 0;
  };
  struct Clip {
    std::string name;
    float time = 0;
    float weight = 0;  ///< Above 0.
    bool looping = false;
  };

  std::shared_ptr<const Asset> model;
  std::vector<Level> levels;  ///< From near to far.
  std::optional<Material> material;
  std::vector<Instance> instances;
  std::vector<Clip> pose;
  float detail = 1;
  bool shadow = false;
};

/// A brush, as scene_brush.vert reads it. trace.glsl describes its shape.
struct Brush {
  glm::vec3 position{};
  float metallic = 0;
  glm::vec4 rotation{};
  glm::vec3 scale{};  ///< From its own space to the scene's.
  float roughness = 0;
  glm::vec3 core{};  ///< Half its size, less the bevel.
  float glow = 0;
  float corner = 0;
  float bevel = 0;
  float taper = 0;
  Packed color = 0;
  float radius = 0;  ///< Of a ball that holds it, in the scene.
  bool shadow = false;
};

/// A sprite, as scene_sprite.vert reads it.
struct Sprite {
  glm::vec3 position{};
  float radius = 0;
  glm::vec3 stretch{};
  float angle = 0;
  float intensity = 0;
  std::int32_t frame = 0;  ///< One that its image has.
  Packed color = 0;
};

/// The sprites of one part.
struct Sprites {
  std::vector<Sprite> all;
  std::shared_ptr<const Asset> image;
  glm::ivec2 frames{1};
  bool glow = false;
};

/// As `stage.Pass`.
struct Pass {
  std::shared_ptr<const Shading> paint;
  float scale = 1;
  std::int32_t back = 1;
  bool toned = false;
};

struct Scene {
  View view;
  Sky sky;
  Fog fog;
  std::vector<Light> lights;
  std::vector<Meshes> meshes;
  std::vector<Brush> brushes;
  std::vector<Sprites> sprites;
  std::vector<Pass> passes;
};

}  // namespace toco::scene
