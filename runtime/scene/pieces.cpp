#include "runtime/scene/pieces.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>

#include "vm/assets/pose.h"
#include "vm/error.h"

namespace toco::scene {
namespace {

/// A scene's skins fit in any device's storage buffer.
constexpr std::size_t max_skins = std::size_t{1} << 21;

glm::vec3 vector_of(const assets::Float3& v) { return {v[0], v[1], v[2]}; }

/// Squares of two colours, `cell` pixels wide.
Texture checks(std::uint32_t side, std::uint32_t cell, Packed even, Packed odd) {
  std::vector<std::uint8_t> pixels;
  for (std::uint32_t k = 0; k < side * side; ++k) {
    const Packed color = (k % side / cell + k / side / cell) % 2 == 0 ? even : odd;
    for (const unsigned shift : {24, 16, 8, 0}) pixels.push_back(static_cast<std::uint8_t>(color >> shift));
  }
  const auto form = std::make_shared<const std::string>(assets::write_image(side, side, pixels));
  return {form, *form};
}

const Texture& placeholder_texture(bool failed) {
  static const Texture missing = checks(64, 16, 0xff00ffff, 0x300030ff);
  static const Texture loading = checks(1, 1, 0x909090ff, 0);
  return failed ? missing : loading;
}

std::shared_ptr<const Mesh> make_cube() {
  auto cube = std::make_shared<Mesh>();
  for (std::uint32_t face = 0; face < 6; ++face) {
    const std::uint32_t axis = face / 2;
    const float way = face % 2 == 0 ? 1 : -1;
    for (const float v : {0.0F, 1.0F}) {
      for (const float u : {0.0F, 1.0F}) {
        assets::Vertex& vertex = cube->vertices.emplace_back(assets::Vertex{.normal = {}, .uv = {u, v}});
        vertex.normal[axis] = way;
        vertex.position[axis] = way / 2;
        vertex.position[(axis + 1) % 3] = (u - 0.5F) * way;
        vertex.position[(axis + 2) % 3] = v - 0.5F;
      }
    }
    for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) cube->indices.push_back(face * 4 + corner);
  }
  cube->bounds.radius = glm::length(glm::vec3(0.5F));
  return cube;
}

Piece::Level whole(const std::shared_ptr<const Mesh>& mesh, float from) {
  return {{mesh, mesh->vertices, mesh->indices, mesh->hash},
          0,
          static_cast<std::uint32_t>(mesh->indices.size()),
          from};
}

/// Gives a piece one of its model's materials.
void dress_as_made(Piece& piece, const assets::Material& material, const assets::ModelForm& model,
                   const std::shared_ptr<const void>& owner) {
  const auto srgb = [](glm::vec3 light) { return glm::convertLinearToSRGB(light); };
  const assets::Float4& color = material.base_color;
  const glm::vec3 emitted = vector_of(material.emissive);
  const float glow = std::clamp(std::max({emitted.x, emitted.y, emitted.z}), 1.0F, 4096.0F);
  piece.transparent = material.alpha_mode == assets::AlphaMode::Blend;
  const bool is_opaque = material.alpha_mode == assets::AlphaMode::Opaque;
  piece.finish = {
      .color = {srgb({color[0], color[1], color[2]}), is_opaque ? 1 : std::clamp(color[3], 0.0F, 1.0F)},
      .emission = {srgb(emitted / glow), glow},
      .metallic = std::clamp(material.metallic, 0.0F, 1.0F),
      .roughness = std::clamp(material.roughness, 0.0F, 1.0F),
      .cutout = material.alpha_mode == assets::AlphaMode::Mask ? material.alpha_cutoff : 0,
      .bumpiness = material.normal_scale};
  const std::array textures{material.base_color_texture, material.normal_texture,
                            material.metallic_roughness_texture, material.emissive_texture};
  for (std::size_t map = 0; map < MapCount; ++map) {
    if (textures[map] != assets::no_texture)
      piece.maps[map] = {owner, model.texture_form(static_cast<std::size_t>(textures[map]))};
  }
  piece.sampling = {material.wrap_u, material.wrap_v, material.nearest != 0};
  piece.two_sided = material.double_sided != 0;
  piece.unlit = material.unlit != 0;
}

/// Null, once the user has been told, if the model has none of that name.
const assets::Animation* animation_of(const assets::ModelForm& model, const std::string& path,
                                      const std::string& name) {
  if (name.empty()) return model.animations().empty() ? nullptr : &model.animations().front();
  if (const assets::Animation* found = model.find_animation(name)) return found;
  std::string known;
  for (const assets::Animation& animation : model.animations())
    known += fmt::format("{}\"{}\"", known.empty() ? "" : ", ", model.name(animation.name));
  Streamer::shared().complain(
      fmt::format("'{}' has no animation \"{}\"; it has {}", path, name, known.empty() ? "none" : known));
  return nullptr;
}

}  // namespace

const Texture& blank_texture() {
  static const Texture white = checks(1, 1, 0xffffffff, 0);
  return white;
}

Pieces::Pieces(const Scene& scene, float focal, Patience patience) : focal_(focal), patience_(patience) {
  all_.reserve(scene.meshes.size());
  for (const Meshes& meshes : scene.meshes) {
    if (meshes.model != nullptr) {
      add_model(meshes);
    } else if (!meshes.levels.empty()) {
      add_computed(meshes);
    }
  }
}

Pieces::Loaded Pieces::load(const std::shared_ptr<const Asset>& asset, assets::Kind kind) {
  const auto [entry, is_new] = loaded_.try_emplace(asset.get());
  if (is_new) entry->second = Streamer::shared().get(asset, patience_);
  const std::shared_ptr<const LoadedAsset>& loaded = entry->second;
  if (loaded == nullptr || loaded->bytes.empty()) return {nullptr, loaded != nullptr};
  const assets::Kind found = assets::kind_of(loaded->bytes);
  if (found == kind) return {loaded};
  Streamer::shared().complain(fmt::format("a scene needs {} where it has the {} '{}'",
                                          kind == assets::Kind::Model ? "a model" : "an image",
                                          assets::kind_name(found), asset->path()));
  return {nullptr, true};
}

Texture Pieces::texture(const std::shared_ptr<const Asset>& image, Map map) {
  if (image == nullptr) return {};
  const Loaded loaded = load(image, assets::Kind::Image);
  if (loaded.asset != nullptr) return {loaded.asset, loaded.asset->bytes};
  return map == ColorMap ? placeholder_texture(loaded.failed) : Texture{};
}

void Pieces::dress(Piece& piece, const Material& material) {
  piece.finish = material.finish;
  piece.surface = material.surface.get();
  piece.transparent = material.transparent;
  piece.two_sided = material.two_sided;
  piece.unlit = material.unlit;
  for (std::size_t map = 0; map < MapCount; ++map)
    piece.maps[map] = texture(material.maps[map], static_cast<Map>(map));
}

void Pieces::add_computed(const Meshes& meshes) {
  Piece piece{.source = &meshes, .bounds = meshes.levels.front().mesh->bounds};
  for (const Meshes::Level& level : meshes.levels) {
    piece.levels.push_back(whole(level.mesh, level.from));
    if (level.mesh->indices.empty()) continue;
    const Sphere& own = level.mesh->bounds;
    piece.bounds.radius =
        std::max(piece.bounds.radius, glm::distance(own.center, piece.bounds.center) + own.radius);
  }
  if (meshes.material) dress(piece, *meshes.material);
  all_.push_back(std::move(piece));
}

void Pieces::add_placeholder(const Meshes& meshes, bool failed) {
  static const std::shared_ptr<const Mesh> cube = make_cube();
  all_.push_back({.source = &meshes,
                  .levels = {whole(cube, 0)},
                  .bounds = cube->bounds,
                  .maps = {placeholder_texture(failed)},
                  .unlit = failed});
}

void Pieces::add_model(const Meshes& meshes) {
  const Loaded loaded = load(meshes.model, assets::Kind::Model);
  if (loaded.asset == nullptr) return add_placeholder(meshes, loaded.failed);
  const assets::ModelForm model(loaded.asset->bytes);
  const Geometry geometry{loaded.asset, model.vertices(), model.indices()};
  const auto first_joint = static_cast<std::uint32_t>(skins_.size());
  add_skin(model, meshes);

  for (const assets::Part& part : model.parts()) {
    const glm::vec3 low = vector_of(part.bounds.low);
    const glm::vec3 high = vector_of(part.bounds.high);
    Piece piece{.source = &meshes,
                .bounds = {(low + high) * 0.5F, glm::distance(low, high) / 2},
                .skinned = !model.joints().empty()};
    // A level is used from where its nearest point strays by less than a pixel.
    for (const assets::LevelOfDetail& level : std::span(part.levels).first(part.level_count)) {
      piece.levels.push_back({geometry, level.first_index, level.index_count,
                              piece.bounds.radius + level.error * focal_ * meshes.detail});
    }
    if (meshes.material) {
      dress(piece, *meshes.material);
    } else {
      dress_as_made(piece, model.materials()[part.material], model, loaded.asset);
    }
    piece.finish.first_joint = first_joint;
    all_.push_back(std::move(piece));
  }
}

void Pieces::add_skin(const assets::ModelForm& model, const Meshes& meshes) {
  const std::size_t joints = model.joints().size();
  if (skins_.size() + joints > max_skins)
    throw Error(fmt::format("the models of a scene have more than {} joints together", max_skins));
  std::vector<assets::JointPose> pose(joints);
  std::vector<assets::JointPose> other(joints);
  assets::sample_pose(model, nullptr, 0, false, pose);
  float total = 0;
  for (const Meshes::Clip& clip : meshes.pose) {
    assets::sample_pose(model, animation_of(model, meshes.model->path(), clip.name), clip.time, clip.looping,
                        other);
    total += clip.weight;
    assets::blend_poses(pose, other, clip.weight / total);
  }
  skins_.resize(skins_.size() + joints);
  assets::skin_matrices(model.joints(), pose, std::span(skins_).last(joints));
}

}  // namespace toco::scene
