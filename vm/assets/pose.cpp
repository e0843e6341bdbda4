#include "vm/assets/pose.h"

#include <algorithm>
#include <cmath>

namespace toco::assets {
namespace {

float dot(const Float4& a, const Float4& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

// How far through an animation a time is, from 0 to 1.
double progress(double duration, double time, bool loop) {
  if (duration <= 0) return 0;
  double turns = time / duration;
  if (loop) turns -= std::floor(turns);
  return std::isnan(turns) ? 0 : std::clamp(turns, 0.0, 1.0);
}

}  // namespace

void sample_pose(const ModelForm& model, const Animation* animation, double time, bool loop,
                 std::span<JointPose> pose) {
  const std::size_t joints = model.joints().size();
  if (animation == nullptr) {
    for (std::size_t j = 0; j < joints; ++j) pose[j] = model.joints()[j].rest;
    return;
  }
  const std::size_t last = animation->frame_count - 1;
  const double place = progress(animation->duration, time, loop) * static_cast<double>(last);
  const auto frame = static_cast<std::size_t>(place);
  const auto before = model.poses().subspan(animation->first_pose + frame * joints);
  const auto after = model.poses().subspan(animation->first_pose + std::min(frame + 1, last) * joints);
  const auto amount = static_cast<float>(place - static_cast<double>(frame));
  for (std::size_t j = 0; j < joints; ++j) pose[j] = mix(before[j], after[j], amount);
}

JointPose mix(const JointPose& a, const JointPose& b, float amount) {
  JointPose mixed;
  for (std::size_t i = 0; i < 3; ++i) {
    mixed.position[i] = a.position[i] + (b.position[i] - a.position[i]) * amount;
    mixed.scale[i] = a.scale[i] + (b.scale[i] - a.scale[i]) * amount;
  }
  const float toward = dot(a.rotation, b.rotation) < 0 ? -amount : amount;
  Float4 sum{};
  for (std::size_t i = 0; i < 4; ++i) sum[i] = a.rotation[i] * (1 - amount) + b.rotation[i] * toward;
  if (const float length = std::sqrt(dot(sum, sum)); length > 0)
    for (std::size_t i = 0; i < 4; ++i) mixed.rotation[i] = sum[i] / length;
  return mixed;
}

void blend_poses(std::span<JointPose> pose, std::span<const JointPose> other, float amount) {
  for (std::size_t j = 0; j < pose.size(); ++j) pose[j] = mix(pose[j], other[j], amount);
}

void joint_matrices(std::span<const Joint> joints, std::span<const JointPose> pose,
                    std::span<Affine> matrices) {
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const Affine local = to_affine(pose[j]);
    const std::int32_t parent = joints[j].parent;
    matrices[j] = parent < 0 ? local : compose(matrices[static_cast<std::size_t>(parent)], local);
  }
}

void skin_matrices(std::span<const Joint> joints, std::span<const JointPose> pose,
                   std::span<Affine> matrices) {
  joint_matrices(joints, pose, matrices);
  for (std::size_t j = 0; j < joints.size(); ++j) matrices[j] = compose(matrices[j], joints[j].inverse_bind);
}

Affine to_affine(const JointPose& pose) {
  const auto [x, y, z, w] = pose.rotation;
  Affine rows = {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), pose.position[0]},
                  {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), pose.position[1]},
                  {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), pose.position[2]}}};
  for (Float4& row : rows)
    for (std::size_t i = 0; i < 3; ++i) row[i] *= pose.scale[i];
  return rows;
}

Affine compose(const Affine& outer, const Affine& inner) {
  Affine both{};
  for (std::size_t r = 0; r < 3; ++r)
    for (std::size_t c = 0; c < 4; ++c)
      both[r][c] = dot(outer[r], {inner[0][c], inner[1][c], inner[2][c], c == 3 ? 1.0F : 0.0F});
  return both;
}

Float3 transform_point(const Affine& transform, const Float3& point) {
  const Float4 whole{point[0], point[1], point[2], 1};
  return {dot(transform[0], whole), dot(transform[1], whole), dot(transform[2], whole)};
}

}  // namespace toco::assets
