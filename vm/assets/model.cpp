#include "vm/assets/model.h"

#include <algorithm>
#include <cmath>

#include "vm/assets/form.h"

namespace toco::assets {
namespace {

// Records have no padding, whose bytes would differ from run to run.
static_assert(sizeof(Vertex) == 64 && sizeof(Part) == 104 && sizeof(Material) == 96 && sizeof(Joint) == 100 &&
              sizeof(Animation) == 20 && sizeof(JointPose) == 40);

bool all_finite(std::span<const float> numbers) {
  return std::ranges::all_of(numbers, [](float x) { return std::isfinite(x); });
}

bool all_finite(const JointPose& pose) {
  return all_finite(pose.position) && all_finite(pose.rotation) && all_finite(pose.scale);
}

}  // namespace

ModelForm::ModelForm(std::string_view form) {
  const Sections sections(form, Kind::Model);
  source_triangles_ = sections.one<std::uint64_t>(0);
  vertices_ = sections.array<Vertex>(1);
  indices_ = sections.array<std::uint32_t>(2);
  parts_ = sections.array<Part>(3);
  materials_ = sections.array<Material>(4);
  joints_ = sections.array<Joint>(5);
  animations_ = sections.array<Animation>(6);
  poses_ = sections.array<JointPose>(7);
  names_ = sections.bytes(8);
  textures_ = sections.array<TextureExtent>(9);
  texture_bytes_ = sections.bytes(10);
}

std::string_view ModelForm::texture_form(std::size_t index) const {
  return texture_bytes_.substr(textures_[index].offset, textures_[index].size);
}

Bounds ModelForm::bounds() const {
  if (parts_.empty()) return {};
  Bounds all = parts_.front().bounds;
  for (const Part& part : parts_) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      all.low[axis] = std::min(all.low[axis], part.bounds.low[axis]);
      all.high[axis] = std::max(all.high[axis], part.bounds.high[axis]);
    }
  }
  return all;
}

const Animation* ModelForm::find_animation(std::string_view wanted) const {
  for (const Animation& animation : animations_)
    if (name(animation.name) == wanted) return &animation;
  return nullptr;
}

void ModelForm::check() const {
  check_geometry();
  check_materials();
  check_skeleton();
}

void ModelForm::check_name(Name name) const {
  require(std::uint64_t{name.offset} + name.size <= names_.size(), "a name is out of range");
}

void ModelForm::check_geometry() const {
  const std::size_t joint_limit = std::max<std::size_t>(joints_.size(), 1);
  for (const Vertex& vertex : vertices_) {
    require(all_finite(vertex.position) && all_finite(vertex.normal) && all_finite(vertex.tangent) &&
                all_finite(vertex.uv),
            "a vertex is not finite");
    require(std::ranges::max(vertex.joints) < joint_limit, "a vertex's joint is out of range");
  }
  require(indices_.empty() || std::ranges::max(indices_) < vertices_.size(), "an index is out of range");
  for (const Part& part : parts_) {
    require(part.material < materials_.size(), "a part's material is out of range");
    require(all_finite(part.bounds.low) && all_finite(part.bounds.high), "a part's bounds are not finite");
    require(part.level_count >= 1 && part.level_count <= part.levels.size(),
            "a part's levels are miscounted");
    for (const LevelOfDetail& level : part.levels)
      require(std::uint64_t{level.first_index} + level.index_count <= indices_.size() &&
                  level.index_count % 3 == 0 && std::isfinite(level.error),
              "a level of detail is out of range");
  }
}

void ModelForm::check_materials() const {
  std::uint64_t end = 0;
  for (std::size_t i = 0; i < textures_.size(); ++i) {
    const TextureExtent& extent = textures_[i];
    require(extent.offset == end && extent.size <= texture_bytes_.size() - end, "a texture is out of range");
    end += extent.size;
    // The kind comes first, so that models cannot nest.
    const std::string_view form = texture_form(i);
    require(form.size() >= 32 && extent.offset % 16 == 0 && kind_of(form) == Kind::Image,
            "a texture is not an image");
    check_form(form);
  }
  for (const Material& material : materials_) {
    check_name(material.name);
    require(all_finite(material.base_color) && all_finite(material.emissive) &&
                all_finite(Float4{material.metallic, material.roughness, material.normal_scale,
                                  material.alpha_cutoff}),
            "a material is not finite");
    require(material.alpha_mode <= AlphaMode::Blend &&
                std::max(material.wrap_u, material.wrap_v) <= Wrap::Mirror &&
                (material.double_sided | material.unlit | material.nearest) <= 1,
            "a material's mode is unknown");
    for (const std::int32_t texture :
         {material.base_color_texture, material.metallic_roughness_texture, material.normal_texture,
          material.occlusion_texture, material.emissive_texture})
      require(texture >= no_texture && texture < std::ssize(textures_),
              "a material's texture is out of range");
  }
}

void ModelForm::check_skeleton() const {
  require(joints_.size() <= max_joints, "it has too many joints");
  for (const Joint& joint : joints_) {
    check_name(joint.name);
    require(joint.parent >= -1 && joint.parent < &joint - joints_.data(), "a joint comes before its parent");
    require(all_finite(joint.rest) && all_finite(joint.inverse_bind[0]) &&
                all_finite(joint.inverse_bind[1]) && all_finite(joint.inverse_bind[2]),
            "a joint is not finite");
  }
  for (const Animation& animation : animations_) {
    check_name(animation.name);
    require(std::isfinite(animation.duration) && animation.duration >= 0, "an animation's duration is wrong");
    require(animation.frame_count >= 1 &&
                animation.first_pose + animation.frame_count * joints_.size() <= poses_.size(),
            "an animation's frames are out of range");
  }
  for (const JointPose& pose : poses_) require(all_finite(pose), "a pose is not finite");
}

Name ModelData::add_name(std::string_view name) {
  const Name added{static_cast<std::uint32_t>(names.size()), static_cast<std::uint32_t>(name.size())};
  names += name;
  return added;
}

std::string write_model(const ModelData& model) {
  std::vector<TextureExtent> extents;
  std::string textures;
  for (const std::string& texture : model.textures) {
    extents.push_back({textures.size(), texture.size()});
    textures += texture;
  }
  return write_form(Kind::Model, {bytes_of_one(model.source_triangles), bytes_of(model.vertices),
                                  bytes_of(model.indices), bytes_of(model.parts), bytes_of(model.materials),
                                  bytes_of(model.joints), bytes_of(model.animations), bytes_of(model.poses),
                                  model.names, bytes_of(extents), textures});
}

}  // namespace toco::assets
