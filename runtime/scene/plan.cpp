#include "runtime/scene/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <utility>

namespace toco::scene {
namespace {

/// An orthographic camera picks levels of detail as if it were where a lens of this half height shows as
/// much.
constexpr float usual_half_height = 0.5F;
/// Up to this many copies in a draw go from near to far, so that hidden pixels are not shaded. More are
/// likely small, and hide less than sorting would cost.
constexpr std::size_t max_sorted = 2048;

glm::vec3 light_of(Packed color) {
  const auto channel = [&](unsigned shift) { return static_cast<float>(color >> shift & 0xffU) / 255; };
  return glm::convertSRGBToLinear(glm::vec3(channel(24), channel(16), channel(8)));
}

Frame frame_of(const Scene& scene, PixelSize size) {
  return {.lens = Lens::of(scene.view.camera, size),
          .eye = scene.view.camera.position,
          .exposure = scene.view.exposure,
          .pixel = 1.0F / glm::vec2(size.width, size.height),
          .fog_start = scene.fog.start,
          .fog_color = light_of(scene.fog.color),
          .fog_density = scene.fog.density,
          .sky_top = light_of(scene.sky.top),
          .sky_light = scene.sky.light,
          .sky_horizon = light_of(scene.sky.horizon),
          .sky_ground = light_of(scene.sky.ground)};
}

float focal_of(const Lens& lens, PixelSize size) {
  return static_cast<float>(size.height) / 2 / (lens.orthographic > 0 ? usual_half_height : lens.half_height);
}

template <class Item>
std::uint32_t count_of(const std::vector<Item>& items) {
  return static_cast<std::uint32_t>(items.size());
}

/// A copy of a piece, with what is the same for every lens.
struct Copy {
  const Piece* piece = nullptr;
  const Piece::Level* level = nullptr;
  const Instance* instance = nullptr;
  Sphere bounds;

  [[nodiscard]] bool is_blended() const {
    return piece->surface == nullptr && (piece->transparent || (instance->color & 0xffU) != 0xff);
  }
  [[nodiscard]] bool casts() const { return piece->source->shadow && !is_blended(); }
};

/// Within a piece, those that share a draw call are together. Shadows use the camera's level of detail, so
/// that a mesh is not shaded by another form of itself.
std::vector<Copy> copies_of(const Pieces& pieces, const Lens& camera) {
  std::vector<Copy> copies;
  std::vector<std::vector<Copy>> groups;
  for (const Piece& piece : pieces.all()) {
    groups.resize(std::max(groups.size(), 2 * piece.levels.size()));
    const glm::vec4 middle(piece.bounds.center, 1);
    for (const Instance& instance : piece.source->instances) {
      const float scale = std::abs(instance.scale);
      const glm::vec3 center(glm::dot(instance.rows[0], middle), glm::dot(instance.rows[1], middle),
                             glm::dot(instance.rows[2], middle));
      const float distance =
          camera.orthographic > 0 ? camera.half_height / usual_half_height : glm::length(center);
      std::size_t level = 0;
      while (level + 1 < piece.levels.size() && distance >= piece.levels[level + 1].from * scale) ++level;
      if (piece.levels[level].index_count == 0 || !std::isfinite(distance + center.x + center.y + center.z))
        continue;
      groups[2 * level + (instance.scale < 0 ? 1 : 0)].push_back(
          {&piece, &piece.levels[level], &instance, {center, piece.bounds.radius * scale}});
    }
    for (std::vector<Copy>& group : groups) {
      if (group.size() <= max_sorted) {
        std::ranges::stable_sort(
            group, {}, [&](const Copy& copy) { return glm::dot(copy.bounds.center, camera.ahead); });
      }
      copies.insert(copies.end(), group.begin(), group.end());
      group.clear();
    }
  }
  return copies;
}

/// Adds a copy to the last draw if it can.
void add(const Copy& copy, std::vector<MeshDraw>& draws, Plan& plan) {
  const bool mirrored = copy.instance->scale < 0;
  if (draws.empty() || draws.back().level != copy.level || draws.back().mirrored != mirrored)
    draws.push_back({copy.piece, copy.level, mirrored, {count_of(plan.instances), 0}});
  ++draws.back().instances.count;
  plan.instances.push_back(*copy.instance);
}

Sight look(const Lens& lens, bool for_shadows, const std::vector<Copy>& copies, const Scene& scene,
           Plan& plan) {
  const Frustum frustum(lens);
  Sight sight{.lens = lens, .brushes = {count_of(plan.brushes), 0}};
  for (const Copy& copy : copies) {
    if ((for_shadows ? copy.casts() : !copy.is_blended()) && frustum.touches(copy.bounds))
      add(copy, sight.meshes, plan);
  }
  for (const Brush& brush : scene.brushes) {
    if ((brush.shadow || !for_shadows) && frustum.touches({brush.position, brush.radius}))
      plan.brushes.push_back(brush);
  }
  sight.brushes.count = count_of(plan.brushes) - sight.brushes.first;
  return sight;
}

void plan_blended(const std::vector<Copy>& copies, Plan& plan) {
  const Frustum frustum(plan.frame.lens);
  std::vector<std::pair<float, const Copy*>> seen;
  for (const Copy& copy : copies) {
    if (copy.is_blended() && frustum.touches(copy.bounds))
      seen.emplace_back(-glm::dot(copy.bounds.center, plan.frame.lens.ahead), &copy);
  }
  std::ranges::sort(seen);
  for (const auto& [nearness, copy] : seen) add(*copy, plan.blended, plan);
}

void plan_shadows(const Light& sun, const std::vector<Copy>& copies, const Scene& scene, Plan& plan) {
  std::vector<Sphere> casters;
  for (const Copy& copy : copies) {
    if (copy.casts()) casters.push_back(copy.bounds);
  }
  for (const Brush& brush : scene.brushes) {
    if (brush.shadow) casters.push_back({brush.position, brush.radius});
  }
  Frame& frame = plan.frame;
  frame.shadow_reach = sun.shadow;
  frame.shadow_texel = 1 / static_cast<float>(plan.shadow_side);
  for (const Lens& lens : fit_cascades(frame.lens, frame.eye, sun, casters, plan.shadow_side)) {
    const float width = 2 * lens.half_width;
    const glm::vec2 middle(glm::dot(lens.origin, lens.right), -glm::dot(lens.origin, lens.up));
    frame.cascades.at(plan.cascades.size()) = {0.5F - middle / width, 1 / width, width * frame.shadow_texel};
    const float start = lens.to_depth.y - lens.to_depth.x * glm::dot(lens.origin, lens.ahead);
    frame.sun_axes = {glm::vec4(lens.right, 0), glm::vec4(-lens.up, 0),
                      glm::vec4(lens.ahead * lens.to_depth.x, start)};
    plan.cascades.push_back(look(lens, true, copies, scene, plan));
  }
  frame.shadow_maps = static_cast<float>(plan.cascades.size());
}

/// The first that casts shadows, or else the first. Null if there is none.
const Light* main_sun(const Scene& scene) {
  const Light* found = nullptr;
  for (const Light& light : scene.lights) {
    if (light.range == 0 && (found == nullptr || (light.shadow > 0 && found->shadow <= 0))) found = &light;
  }
  return found;
}

void plan_lamps(const Scene& scene, const Light* sun, Plan& plan) {
  const Lens& lens = plan.frame.lens;
  const Frustum frustum(lens);
  std::vector<std::pair<float, std::size_t>> nearest;
  for (const Light& light : scene.lights) {
    const Sphere reach{light.position, light.range};
    if (&light == sun || (light.range > 0 && !frustum.touches(reach))) continue;
    LampArea area{{light.position, light.range, light_of(light.color) * light.intensity, 0, light.direction}};
    if (light.outer > -1) {
      area.lamp.cone_scale = 1 / std::max(light.inner - light.outer, 1e-4F);
      area.lamp.cone_offset = -light.outer * area.lamp.cone_scale;
    }
    if (light.range > 0) {
      const float farthest = glm::dot(light.position, lens.ahead) + light.range;
      area.corners = lens.cover(reach);
      area.depth =
          std::clamp((lens.to_depth.x * farthest + lens.to_depth.y) / lens.spread(farthest), 0.0F, 1.0F);
    }
    nearest.emplace_back(light.range > 0 ? glm::length(light.position) : 0, plan.lamps.size());
    plan.lamps.push_back(area);
  }
  std::ranges::sort(nearest);
  nearest.resize(std::min(nearest.size(), max_blended_lamps));
  for (const auto& [distance, index] : nearest)
    plan.frame.lamps.at(static_cast<std::size_t>(plan.frame.lamp_count++)) = plan.lamps[index].lamp;
}

void plan_sprites(const Sprites& sprites, Plan& plan) {
  const Lens& lens = plan.frame.lens;
  const Frustum frustum(lens);
  std::vector<std::pair<float, const Sprite*>> seen;
  for (const Sprite& sprite : sprites.all) {
    const float reach = 1.5F * sprite.radius + glm::length(sprite.stretch);
    if (frustum.touches({sprite.position, reach}))
      seen.emplace_back(-glm::dot(sprite.position, lens.ahead), &sprite);
  }
  if (seen.empty()) return;
  if (!sprites.glow) std::ranges::sort(seen);
  plan.sprite_draws.push_back(
      {&sprites, plan.pieces.texture(sprites.image, ColorMap), {count_of(plan.sprites), count_of(seen)}});
  for (const auto& [nearness, sprite] : seen) plan.sprites.push_back(*sprite);
}

}  // namespace

Plan::Plan(const Scene& scene, PixelSize size, Patience patience)
    : frame(frame_of(scene, size)),
      pieces(scene, focal_of(frame.lens, size), patience),
      shadow_side(
          static_cast<int>(std::clamp(std::bit_ceil(static_cast<unsigned>(size.height)), 256U, 2048U))) {
  const std::vector<Copy> copies = copies_of(pieces, frame.lens);
  camera = look(frame.lens, false, copies, scene, *this);
  plan_blended(copies, *this);

  const Light* sun = main_sun(scene);
  has_sun = sun != nullptr;
  if (has_sun) {
    frame.to_sun = -sun->direction;
    frame.sun_light = {light_of(sun->color) * sun->intensity, 0};
    if (sun->shadow > 0) plan_shadows(*sun, copies, scene, *this);
  }
  plan_lamps(scene, sun, *this);
  for (const Sprites& part : scene.sprites) plan_sprites(part, *this);
}

}  // namespace toco::scene
