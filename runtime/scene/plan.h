// Decides what is drawn of a scene, and in which order. It needs no device.
#pragma once

#include "runtime/scene/pieces.h"
#include "runtime/scene/shadows.h"

namespace toco::scene {

/// How many lamps light what is transparent.
constexpr std::size_t max_blended_lamps = 8;

/// frame.glsl's `Lamp`.
struct Lamp {
  glm::vec3 position{};
  float range = 0;
  glm::vec3 light{};
  float cone_scale = 0;
  glm::vec3 direction{};
  float cone_offset = 1;
};

/// A lamp and the part of the picture that it can light, as scene_lamp.vert reads them.
struct LampArea {
  Lamp lamp;
  glm::vec4 corners{-1, -1, 1, 1};
  float depth = 0;
};

/// frame.glsl's `Frame`. Colours are linear.
struct Frame {
  struct Cascade {
    glm::vec2 offset{};
    float scale = 0;
    float texel = 0;
  };

  Lens lens;
  glm::vec3 eye{};
  float exposure = 1;
  glm::vec2 pixel{};
  float fog_start = 0;
  std::int32_t lamp_count = 0;
  glm::vec3 fog_color{};
  float fog_density = 0;
  glm::vec3 sky_top{};
  float sky_light = 0;
  glm::vec3 sky_horizon{};
  float shadow_reach = 0;
  glm::vec3 sky_ground{};
  float shadow_texel = 0;
  glm::vec3 to_sun{};
  float shadow_maps = 0;
  glm::vec4 sun_light{};
  std::array<glm::vec4, 3> sun_axes{};
  std::array<Cascade, max_cascades> cascades{};
  std::array<Lamp, max_blended_lamps> lamps{};
};

/// Neighbours in one of a plan's arrays.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// One draw call of copies of a piece.
struct MeshDraw {
  const Piece* piece = nullptr;
  const Piece::Level* level = nullptr;
  bool mirrored = false;
  Run instances;
};

/// The opaque things that one lens sees.
struct Sight {
  Lens lens;
  std::vector<MeshDraw> meshes;
  Run brushes;
};

/// One draw call of sprites.
struct SpriteDraw {
  const Sprites* source = nullptr;
  Texture image;
  Run sprites;
};

/// All that is drawn of a scene at one size. The scene must outlive it.
struct Plan {
  Plan(const Scene& scene, PixelSize size, Patience patience);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  Frame frame;
  Pieces pieces;
  bool has_sun = false;
  int shadow_side = 0;  ///< Of each cascade's map.

  Sight camera;
  std::vector<Sight> cascades;
  std::vector<MeshDraw> blended;  ///< From back to front.
  std::vector<SpriteDraw> sprite_draws;

  std::vector<Instance> instances;
  std::vector<Brush> brushes;
  std::vector<Sprite> sprites;
  std::vector<LampArea> lamps;  ///< All lights in view but the first sun.
};

}  // namespace toco::scene
