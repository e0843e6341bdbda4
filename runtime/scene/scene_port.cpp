#include "runtime/scene/scene_port.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/scene/lens.h"
#include "runtime/scene/mesh_reader.h"
#include "runtime/scene/records.h"
#include "vm/error.h"

namespace toco::scene {
namespace {

/// The cases of `stage.Part`.
enum class Kind : std::uint8_t { Nothing, View, Sky, Fog, Light, Meshes, Brushes, Sprites, Passes };
constexpr std::array<std::string_view, 9> kind_names{"nothing", "view",    "sky",     "fog",   "light",
                                                     "meshes",  "brushes", "sprites", "passes"};

/// A thing that is scaled to nothing on one axis keeps this share of its size, and so has normals.
constexpr float flattest = 1e-4F;
constexpr float max_brightness = 4096;

std::vector<Kind> kinds_of(const Type& part) {
  if (part.kind != TypeKind::Enum)
    throw Error(fmt::format("a scene in `screen` holds {}, and not parts from std.scene", to_string(part)));
  std::vector<Kind> kinds;
  for (const Field& option : part.fields) {
    const auto* name = std::ranges::find(kind_names, option.name);
    if (name == kind_names.end()) {
      throw Error(
          fmt::format("a scene has the part `{}`, which this release cannot draw; the program's std.stage "
                      "needs a newer Toco",
                      option.name));
    }
    kinds.push_back(static_cast<Kind>(name - kind_names.begin()));
  }
  return kinds;
}

float saturate(float x) { return std::clamp(x, 0.0F, 1.0F); }
float brightness(float x) { return std::clamp(x, 0.0F, max_brightness); }
float largest(glm::vec3 v) { return std::max({v.x, v.y, v.z}); }

/// The zero quaternion turns nothing.
glm::vec4 unit_rotation(glm::vec4 q) {
  const float length = glm::length(q);
  return length > 1e-12F ? q / length : glm::vec4(0, 0, 0, 1);
}

void settle(View& view) {
  Camera& camera = view.camera;
  camera.rotation = unit_rotation(camera.rotation);
  camera.fov = std::clamp(camera.fov, 1e-3F, 3.1F);
  camera.height = camera.height > 0 ? std::max(camera.height, 1e-6F) : 0;
  if (camera.height == 0) camera.near = std::max(camera.near, 1e-5F);
  camera.far = std::max(camera.far, camera.near + std::max(std::abs(camera.near), 1.0F) * 1e-3F);
  view.exposure = brightness(view.exposure);
  view.scale = std::clamp(view.scale, 0.1F, 2.0F);
}

Instance instance_of(const Records::RawInstance& raw, glm::vec3 eye) {
  const float most = largest(glm::abs(raw.scale));
  Instance instance{.color = raw.color, .scale = most};
  const std::array axes = axes_of(unit_rotation(raw.rotation));
  for (int column = 0; column < 3; ++column) {
    const float size = std::max(std::abs(raw.scale[column]), most * flattest);
    const float way = raw.scale[column] < 0 ? -1 : 1;
    instance.scale *= way;
    for (int row = 0; row < 3; ++row) instance.rows[row][column] = axes[column][row] * size * way;
    instance.rows[column].w = raw.position[column] - eye[column];
  }
  return instance;
}

Brush brush_of(const Records::RawBrush& raw, glm::vec3 eye, bool shadow) {
  const glm::vec3 half = glm::max(raw.size, largest(raw.size) * flattest) * 0.5F;
  const glm::vec3 own = glm::mix(half / std::min({half.x, half.y, half.z}), glm::vec3(1), saturate(raw.oval));
  // With a slight bevel the field has a direction all over the surface.
  const float bevel = std::clamp(raw.bevel, 0.01F, 1.0F);
  const glm::vec3 core = glm::max(own - bevel, 0.0F);
  const glm::vec3 scale = half / own;
  const float narrowest = std::min(core.x, core.z);
  return {.position = raw.position - eye,
          .metallic = saturate(raw.metallic),
          .rotation = unit_rotation(raw.rotation),
          .scale = scale,
          .roughness = saturate(raw.roughness),
          .core = core,
          .glow = brightness(raw.glow),
          .corner = saturate(raw.round) * narrowest,
          .bevel = bevel,
          .taper = saturate(raw.taper) * narrowest,
          .color = raw.color,
          .radius = glm::length(core * scale) + bevel * largest(scale),
          .shadow = shadow};
}

std::string_view text_of(const Array* text) {
  to_host(text);
  return as_text(text);
}

std::span<const std::uint32_t> words_of(const Array* array) {
  to_host(array);
  return array != nullptr ? array->items<std::uint32_t>(0) : std::span<const std::uint32_t>();
}

}  // namespace

class ScenePort::Reader {
 public:
  Reader(Place part, std::vector<std::shared_ptr<const Shader>> shaders, Assets assets)
      : kinds_(kinds_of(*part.type)),
        records_(part),
        meshes_(part["meshes.levels"].items()["mesh.vertices"].items()),
        shaders_(std::move(shaders)),
        assets_(std::move(assets)) {}

  Scene read(const Array* parts) {
    const std::scoped_lock lock(mutex_);
    scene_ = {};
    shadings_.clear();
    things_ = 0;
    meshes_.start_scene();
    to_host(parts);
    const auto count = static_cast<std::size_t>(length_of(parts));
    for (std::size_t k = 0; k < count; ++k) {
      if (kind_of(*parts, k) == Kind::View && !records_.view.read(*parts, k, scene_.view)) return {};
    }
    settle(scene_.view);
    for (std::size_t k = 0; k < count; ++k) read_part(*parts, k);
    return std::move(scene_);
  }

 private:
  [[nodiscard]] Kind kind_of(const Array& parts, std::size_t k) const { return kinds_.at(parts.get(0, k)); }
  [[nodiscard]] glm::vec3 eye() const { return scene_.view.camera.position; }

  void read_part(const Array& parts, std::size_t k) {
    const auto take = [&]<class Row>(const Binding<Row>& binding) {
      if (Row row{}; binding.read(parts, k, row)) add(row);
    };
    switch (kind_of(parts, k)) {
      case Kind::Nothing:
      case Kind::View: return;
      case Kind::Sky: return take(records_.sky);
      case Kind::Fog: return take(records_.fog);
      case Kind::Light: return take(records_.light);
      case Kind::Meshes: return take(records_.meshes);
      case Kind::Brushes: return take(records_.brushes);
      case Kind::Sprites: return take(records_.sprites);
      case Kind::Passes: return take(records_.passes);
    }
  }

  /// Counts the items of an array against the limit, and gives their number.
  std::size_t count(const Array* things) {
    const auto length = static_cast<std::size_t>(length_of(things));
    things_ += length;
    if (things_ > max_things)
      throw Error(fmt::format("a scene has more than {} copies, brushes and sprites together", max_things));
    return length;
  }

  void add(const Sky& sky) {
    scene_.sky = sky;
    scene_.sky.light = brightness(sky.light);
  }

  void add(const Fog& fog) { scene_.fog = {fog.color, fog.start, std::max(fog.density, 0.0F)}; }

  void add(Light light) {
    const float length = glm::length(light.direction);
    if (light.intensity <= 0 || light.range < 0) return;
    light.position -= eye();
    light.direction = length > 1e-12F ? light.direction / length : glm::vec3(0, -1, 0);
    scene_.lights.push_back(light);
  }

  void add(const Records::RawMeshes& raw) {
    Meshes meshes{.model = asset(raw.model), .detail = std::max(raw.detail, 1e-3F), .shadow = raw.shadow};
    meshes.instances.reserve(count(raw.instances));
    records_.instance.each(raw.instances, [&](const Records::RawInstance& instance) {
      if (largest(glm::abs(instance.scale)) > 1e-12F)
        meshes.instances.push_back(instance_of(instance, eye()));
    });
    if (meshes.instances.empty()) return;
    records_.material.each(raw.material, [&](const auto& look) { meshes.material = material_of(look); });
    if (length_of(raw.material) > 0 && !meshes.material) return;
    records_.level.each(raw.levels, [&](const Records::RawLevel& level) {
      meshes.levels.push_back({meshes_.read(level.vertices, level.indices), level.from});
    });
    std::ranges::stable_sort(meshes.levels, {}, &Meshes::Level::from);
    records_.clip.each(raw.pose, [&](const Records::RawClip& clip) {
      if (clip.weight > 0)
        meshes.pose.push_back({std::string(text_of(clip.name)), clip.time, clip.weight, clip.looping});
    });
    scene_.meshes.push_back(std::move(meshes));
  }

  void add(const Records::RawBrushes& raw) {
    if (const std::size_t more = count(raw.all); scene_.brushes.empty()) scene_.brushes.reserve(more);
    records_.brush.each(raw.all, [&](const Records::RawBrush& brush) {
      if (std::min({brush.size.x, brush.size.y, brush.size.z}) >= 0 && largest(brush.size) > 1e-12F)
        scene_.brushes.push_back(brush_of(brush, eye(), raw.shadow));
    });
  }

  void add(const Records::RawSprites& raw) {
    Sprites sprites{.image = asset(raw.image), .frames = glm::clamp(raw.frames, 1, 4096), .glow = raw.glow};
    const std::int32_t frames = sprites.frames.x * sprites.frames.y;
    sprites.all.reserve(count(raw.all));
    records_.sprite.each(raw.all, [&](Sprite sprite) {
      if (sprite.radius <= 0) return;
      sprite.position -= eye();
      sprite.intensity = brightness(sprite.intensity);
      sprite.frame = (sprite.frame % frames + frames) % frames;
      sprites.all.push_back(sprite);
    });
    scene_.sprites.push_back(std::move(sprites));
  }

  void add(const Records::RawPasses& raw) {
    if (scene_.passes.size() + static_cast<std::size_t>(length_of(raw.all)) > max_passes)
      throw Error(fmt::format("the effects of a scene have more than {} passes together", max_passes));
    records_.pass.each(raw.all, [&](const Records::RawPass& pass) {
      if (auto paint = shading(pass.paint, Shader::Stage::Effect))
        scene_.passes.push_back({std::move(paint), saturate(pass.scale), std::max(pass.back, 1), pass.toned});
    });
  }

  Material material_of(const Records::RawMaterial& raw) {
    Material material{.finish = raw.finish,
                      .surface = shading(raw.surface, Shader::Stage::Surface),
                      .transparent = raw.transparent,
                      .two_sided = raw.two_sided,
                      .unlit = raw.unlit};
    Finish& finish = material.finish;
    finish.color = glm::clamp(finish.color, 0.0F, 1.0F);
    finish.emission = {glm::clamp(glm::vec3(finish.emission), 0.0F, 1.0F), brightness(raw.glow)};
    finish.metallic = saturate(finish.metallic);
    finish.roughness = saturate(finish.roughness);
    for (std::size_t map = 0; map < MapCount; ++map) material.maps[map] = asset(raw.maps[map]);
    return material;
  }

  [[nodiscard]] std::shared_ptr<const Asset> asset(const Array* path) const {
    return find_asset(assets_, text_of(path));
  }

  /// Null if the handle is zero, or not one of this program's for that stage.
  std::shared_ptr<const Shading> shading(const Array* handle, Shader::Stage stage) {
    constexpr std::size_t id_words = 2;
    if (length_of(handle) == 0) return nullptr;
    std::shared_ptr<const Shading>& known = shadings_[{handle, stage}];
    if (known != nullptr) return known;
    const std::span<Array* const> arrays = handle->items<Array*>(0);
    const std::span<const std::uint32_t> words = words_of(arrays[0]);
    const auto shader = std::ranges::find_if(shaders_, [&](const auto& candidate) {
      const Shader::Signature& signature = candidate->signature();
      return signature.stage == stage && words.size() == id_words + 2 * signature.values &&
             arrays.size() == 1 + signature.arrays &&
             signature.id == (std::uint64_t{words[1]} << 32U | words[0]);
    });
    if (shader == shaders_.end()) return nullptr;
    Shading made{*shader, {words.begin() + id_words, words.end()}};
    for (const Array* array : arrays.subspan(1)) {
      const std::span<const std::uint32_t> items = words_of(array);
      if (items.size() > max_shader_words)
        throw Error(fmt::format("a scene's shader reads an array of more than {} numbers", max_shader_words));
      made.arrays.emplace_back(items.begin(), items.end());
    }
    return known = std::make_shared<const Shading>(std::move(made));
  }

  std::vector<Kind> kinds_;  // By case number.
  Records records_;
  MeshReader meshes_;
  std::vector<std::shared_ptr<const Shader>> shaders_;
  Assets assets_;

  std::mutex mutex_;
  Scene scene_;
  std::map<std::pair<const Array*, Shader::Stage>, std::shared_ptr<const Shading>> shadings_;
  std::size_t things_ = 0;
};

ScenePort::ScenePort(const Type& type, std::vector<std::shared_ptr<const Shader>> shaders, Assets assets)
    : reader_(std::make_shared<Reader>(Place{&type}.items(), std::move(shaders), std::move(assets))) {}

std::shared_ptr<const Scene> ScenePort::read(const Array* parts) const {
  return std::make_shared<const Scene>(reader_->read(parts));
}

}  // namespace toco::scene
