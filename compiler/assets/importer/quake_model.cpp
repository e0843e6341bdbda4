#include "compiler/assets/importer/quake_model.h"

#include <map>

#include "compiler/assets/importer/file_bytes.h"
#include "compiler/assets/importer/geometry.h"
#include "compiler/assets/importer/textures.h"
#include "vm/assets/pose.h"

namespace toco::assets {
namespace {

constexpr float default_rate = 30;

Float3 y_up(const Float3& z_up) { return {z_up[0], z_up[2], -z_up[1]}; }

JointPose y_up(const JointPose& pose) {
  const auto [x, y, z, w] = pose.rotation;
  return {y_up(pose.position), unit_rotation({x, z, -y, w}), {pose.scale[0], pose.scale[2], pose.scale[1]}};
}

Affine undo(const JointPose& pose) {
  const auto [x, y, z, w] = pose.rotation;
  JointPose unscale;
  for (std::size_t i = 0; i < 3; ++i) unscale.scale[i] = pose.scale[i] == 0 ? 1 : 1 / pose.scale[i];
  return compose(to_affine(unscale), compose(to_affine({.rotation = {-x, -y, -z, w}}),
                                             to_affine({.position = pose.position * -1})));
}

void add_joints(ModelData& data, const QuakeModel& model) {
  check_joint_count(model.bones.size());
  for (const QuakeModel::Bone& bone : model.bones) {
    if (bone.parent >= std::ssize(data.joints))
      damaged("the joint '" + bone.name + "' comes before its parent");
    Joint joint{data.add_name(bone.name), std::max(bone.parent, -1), y_up(bone.bind)};
    joint.inverse_bind = undo(joint.rest);
    if (joint.parent >= 0)
      joint.inverse_bind =
          compose(joint.inverse_bind, data.joints[static_cast<std::size_t>(joint.parent)].inverse_bind);
    data.joints.push_back(joint);
  }
}

// A clip that loops gets its first frame again at its end, since it spends a frame's time going back to it.
void add_animation(ModelData& data, const QuakeModel::Clip& clip) {
  const std::size_t frames = clip.frames.size() + (clip.loops ? 1 : 0);
  check_pose_count(data.poses.size() + frames * data.joints.size());
  const float rate = clip.rate > 1e-3F ? clip.rate : default_rate;
  data.animations.push_back(
      {data.add_name(clip.name.empty() ? std::to_string(data.animations.size()) : clip.name),
       static_cast<float>(frames - 1) / rate, static_cast<std::uint32_t>(frames),
       static_cast<std::uint32_t>(data.poses.size())});
  for (std::size_t f = 0; f < frames; ++f) {
    const std::vector<JointPose>& frame = clip.frames[f % clip.frames.size()];
    if (frame.size() != data.joints.size())
      damaged("a frame of the animation '" + clip.name + "' has " + std::to_string(frame.size()) +
              " poses for " + std::to_string(data.joints.size()) + " joints");
    for (const JointPose& pose : frame) data.poses.push_back(y_up(pose));
  }
}

// Engines add the extension themselves, so a name without one may or may not mean a file.
std::string texture_of(Job& job, const std::string& material) {
  if (material.empty()) return "";
  for (const char* extension : {".png", ".jpg", ".jpeg", ".tga", ".bmp"})
    if (material.ends_with(extension)) return material;
  for (const char* extension : {".png", ".jpg", ".tga"})
    if (job.find(material + extension)) return material + extension;
  return "";
}

Vertex convert(Vertex vertex, std::size_t joints) {
  vertex.position = y_up(vertex.position);
  vertex.normal = y_up(vertex.normal);
  for (std::size_t i = 0; i < 4; ++i) {
    if (joints == 0) vertex.weights[i] = 0;
    if (vertex.weights[i] == 0)
      vertex.joints[i] = 0;
    else if (vertex.joints[i] >= joints)
      damaged("a vertex follows a joint that does not exist");
  }
  return vertex;
}

}  // namespace

Draft from_quake(Job& job, const QuakeModel& model) {
  Draft draft;
  ModelData& data = draft.data;
  add_joints(data, model);
  for (const QuakeModel::Clip& clip : model.clips)
    if (!clip.frames.empty()) add_animation(data, clip);

  Textures textures(job, data);
  std::map<std::string, std::size_t> materials;
  for (const QuakeModel::Mesh& mesh : model.meshes) {
    const auto [material, is_new] = materials.try_emplace(mesh.material, materials.size());
    if (is_new) {
      const std::int32_t texture = textures.add(texture_of(job, mesh.material), Encoding::Srgb);
      data.materials.push_back(
          {.name = data.add_name(mesh.material),
           .alpha_mode = textures.has_holes(texture) ? AlphaMode::Mask : AlphaMode::Opaque,
           .base_color_texture = texture});
      draft.corners.emplace_back();
    }
    check_triangle_count(data.source_triangles += mesh.indices.size() / 3);
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      for (const std::size_t corner : {first, first + 2, first + 1}) {
        if (mesh.indices[corner] >= model.vertices.size())
          damaged("a triangle has a vertex that does not exist");
        draft.corners[material->second].push_back(
            convert(model.vertices[mesh.indices[corner]], data.joints.size()));
      }
    }
  }
  return draft;
}

}  // namespace toco::assets
