// Posing a model's skeleton. A pose is a `JointPose` for each joint. Nothing here allocates.
//
//     std::vector<JointPose> pose(model.joints().size());
//     std::vector<Affine> skin(pose.size());
//     sample_pose(model, model.find_animation("walk"), seconds, true, pose);
//     skin_matrices(model.joints(), pose, skin);
#pragma once

#include <span>

#include "vm/assets/model.h"

namespace toco::assets {

/// Sets `pose` to that of one of the model's animations at a time in seconds, or to the rest pose if
/// `animation` is null. Outside its duration it repeats if `loop`, and otherwise holds. NaN counts as 0.
void sample_pose(const ModelForm& model, const Animation* animation, double time, bool loop,
                 std::span<JointPose> pose);

/// From `a` at 0 to `b` at 1, turning the short way.
JointPose mix(const JointPose& a, const JointPose& b, float amount);

/// Moves each joint of `pose` toward `other`, all the way if `amount` is 1.
void blend_poses(std::span<JointPose> pose, std::span<const JointPose> other, float amount);

/// Sets each matrix to that from its joint's space to the model's, which is what attaches things to joints.
void joint_matrices(std::span<const Joint> joints, std::span<const JointPose> pose,
                    std::span<Affine> matrices);

/// Sets each matrix to that which takes its joint's vertices to where the pose puts them.
void skin_matrices(std::span<const Joint> joints, std::span<const JointPose> pose,
                   std::span<Affine> matrices);

/// The transform from a joint's space to its parent's.
Affine to_affine(const JointPose& pose);
/// The transform that does `inner` and then `outer`.
Affine compose(const Affine& outer, const Affine& inner);
/// Where a transform takes a point.
Float3 transform_point(const Affine& transform, const Float3& point);

}  // namespace toco::assets
