#include "compiler/assets/importer/draft.h"

#include <cmath>
#include <string>
#include <utility>

#include "vm/error.h"

namespace toco::assets {
namespace {

void check_count(std::uint64_t count, std::uint64_t limit, const char* things) {
  if (count > limit)
    throw Error("it is too large: a model may have at most " + std::to_string(limit) + " " + things);
}

}  // namespace

void check_triangle_count(std::uint64_t count) { check_count(count, max_triangles, "triangles"); }
void check_joint_count(std::uint64_t count) { check_count(count, max_joints, "joints"); }
void check_pose_count(std::uint64_t count) {
  check_count(count, max_poses, "poses (joints times frames of animation)");
}

void Influences::add(std::uint16_t joint, float weight) {
  if (!std::isfinite(weight)) return;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (weight <= weights_[i]) continue;
    std::swap(weight, weights_[i]);
    std::swap(joint, joints_[i]);
  }
}

void Influences::give_to(Vertex& vertex) const {
  const double sum = double{weights_[0]} + weights_[1] + weights_[2] + weights_[3];
  vertex.weights = {255, 0, 0, 0};
  vertex.joints = joints_;
  for (std::size_t i = 1; i < weights_.size() && weights_[i] > 0; ++i) {
    vertex.weights[i] = static_cast<std::uint8_t>(std::lround(weights_[i] / sum * 255));
    vertex.weights[0] -= vertex.weights[i];
  }
}

}  // namespace toco::assets
