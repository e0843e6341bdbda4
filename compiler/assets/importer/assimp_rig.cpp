#include "compiler/assets/importer/assimp_rig.h"

#include <span>

#include "compiler/assets/importer/file_bytes.h"
#include "compiler/assets/importer/geometry.h"

namespace toco::assets {
namespace {

constexpr double frames_a_second = 60;
constexpr double default_ticks_a_second = 25;

Float3 to_floats(const aiVector3D& v) { return {v.x, v.y, v.z}; }
Float4 to_floats(const aiQuaternion& q) { return unit_rotation({q.x, q.y, q.z, q.w}); }

Affine to_rows(const aiMatrix4x4& m) {
  return {{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}};
}

JointPose to_pose(const aiMatrix4x4& matrix) {
  aiVector3D scale;
  aiQuaternion rotation;
  aiVector3D position;
  matrix.Decompose(scale, rotation, position);
  return {to_floats(position), to_floats(rotation), to_floats(scale)};
}

bool is_invertible(const aiMatrix4x4& matrix) { return std::isnormal(matrix.Determinant()); }

aiMatrix4x4 inverse(aiMatrix4x4 matrix) { return matrix.Inverse(); }

bool is_near(const Affine& a, const Affine& b) {
  float size = 0;
  float distance = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      size = std::max(size, std::abs(a[row][column]));
      distance = std::max(distance, std::abs(a[row][column] - b[row][column]));
    }
  }
  return distance <= size * 1e-4F;
}

// Leaves `value` alone if there are no keys.
template <class Key, class Value>
void sample(const Key* first, unsigned count, double tick, Value& value) {
  if (count == 0) return;
  const Key* end = first + count;
  const Key* after =
      std::upper_bound(first, end, tick, [](double time, const Key& key) { return time < key.mTime; });
  auto between = (after == first ? first : after - 1)->mValue;
  if (after != first && after != end) {
    const Key& before = after[-1];
    const auto amount = static_cast<float>((tick - before.mTime) / (after->mTime - before.mTime));
    if constexpr (std::is_same_v<Key, aiQuatKey>)
      aiQuaternion::Interpolate(between, before.mValue, after->mValue, amount);
    else
      between += (after->mValue - before.mValue) * amount;
  }
  value = to_floats(between);
}

}  // namespace

Rig::Rig(Job& job, const aiScene& scene, ModelData& model) : job_(job), scene_(scene), model_(model) {
  nodes_.push_back({scene.mRootNode, std::nullopt, scene.mRootNode->mTransformation});
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node node = nodes_[i];
    by_name_.emplace(node.source->mName.C_Str(), i);
    for (const aiNode* child : std::span(node.source->mChildren, node.source->mNumChildren))
      nodes_.push_back({child, i, node.to_model * child->mTransformation});
  }

  std::vector<bool> moves(nodes_.size());
  const auto mark = [&](const aiString& name) {
    const auto [first, end] = by_name_.equal_range(name.C_Str());
    if (first == end) return;
    if (std::next(first) != end)
      job_.warn("several nodes are named '" + first->first + "', so the wrong one may move; rename them");
    for (std::optional<std::size_t> i = first->second; i && !moves[*i]; i = nodes_[*i].parent)
      moves[*i] = true;
  };
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes))
    for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) mark(bone->mName);
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations))
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels))
      mark(channel->mNodeName);

  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (!moves[i]) continue;
    Node& node = nodes_[i];
    node.joint =
        add_joint({model_.add_name(node.source->mName.C_Str()),
                   node.parent ? *nodes_[*node.parent].joint : -1, to_pose(node.source->mTransformation)});
  }
}

std::size_t Rig::index_of(const aiString& name) const {
  const auto [first, end] = by_name_.equal_range(name.C_Str());
  if (first == end) damaged("its joint '" + std::string(name.C_Str()) + "' is not in its scene");
  return first->second;
}

std::uint16_t Rig::add_joint(const Joint& joint) {
  check_joint_count(model_.joints.size() + 1);
  model_.joints.push_back(joint);
  return static_cast<std::uint16_t>(model_.joints.size() - 1);
}

// A joint's first bind pose is its own. Each other one gets a nameless child that stays in its place.
std::uint16_t Rig::bind(std::uint16_t joint, const aiMatrix4x4& inverse_bind) {
  const Affine rows = to_rows(inverse_bind);
  const auto [first, end] = bound_.equal_range(joint);
  for (auto other = first; other != end; ++other)
    if (is_near(model_.joints[other->second].inverse_bind, rows)) return other->second;
  const std::uint16_t bound = first == end ? joint : add_joint({.parent = joint});
  model_.joints[bound].inverse_bind = rows;
  bound_.emplace(joint, bound);
  return bound;
}

Rig::Placement Rig::place(const Node& node, const aiMesh& mesh) {
  Placement placement{node.to_model};
  if (model_.joints.empty()) return placement;
  if (mesh.HasBones())
    placement.baked = nodes_[index_of(mesh.mBones[0]->mName)].to_model * mesh.mBones[0]->mOffsetMatrix;
  // What an animation grows from nothing must keep its shape.
  if (!is_invertible(placement.baked)) placement.baked = aiMatrix4x4();
  const aiMatrix4x4 unbake = inverse(placement.baked);

  placement.influences.resize(mesh.mNumVertices);
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const std::uint16_t joint = bind(*nodes_[index_of(bone->mName)].joint, bone->mOffsetMatrix * unbake);
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
      placement.influences.at(weight.mVertexId).add(joint, weight.mWeight);
  }
  if (std::ranges::none_of(placement.influences, &Influences::empty)) return placement;

  // The other vertices follow the nearest joint above them. The root is always one.
  aiMatrix4x4 to_joint = unbake;
  const Node* holder = &node;
  for (; !holder->joint; holder = &nodes_[*holder->parent])
    to_joint = holder->source->mTransformation * to_joint;
  const std::uint16_t joint = bind(*holder->joint, to_joint);
  for (Influences& influences : placement.influences)
    if (influences.empty()) influences.add(joint, 1);
  return placement;
}

void Rig::add_animations() {
  for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations))
    if (animation->mNumChannels > 0 && !model_.joints.empty()) add_animation(*animation);
}

void Rig::add_animation(const aiAnimation& animation) {
  const double seconds = animation.mDuration /
                         (animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : default_ticks_a_second);
  if (!std::isfinite(seconds) || seconds < 0) damaged("the length of an animation is not a time");
  // The margin keeps rounding from adding a step to a whole number of them.
  const auto steps = static_cast<std::size_t>(std::min(seconds * frames_a_second + 0.99, double{max_poses}));
  const std::size_t joints = model_.joints.size();
  const std::size_t first = model_.poses.size();
  check_pose_count(first + (steps + 1) * joints);
  const std::string name =
      animation.mName.length > 0 ? animation.mName.C_Str() : std::to_string(model_.animations.size());
  model_.animations.push_back({model_.add_name(name), static_cast<float>(seconds),
                               static_cast<std::uint32_t>(steps + 1), static_cast<std::uint32_t>(first)});
  for (std::size_t frame = 0; frame <= steps; ++frame)
    for (const Joint& joint : model_.joints) model_.poses.push_back(joint.rest);

  for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
    if (!by_name_.contains(channel->mNodeName.C_Str())) continue;
    const std::uint16_t joint = *nodes_[index_of(channel->mNodeName)].joint;
    for (std::size_t frame = 0; frame <= steps; ++frame) {
      const double tick = animation.mDuration * static_cast<double>(frame) /
                          static_cast<double>(std::max<std::size_t>(steps, 1));
      JointPose& pose = model_.poses[first + frame * joints + joint];
      sample(channel->mPositionKeys, channel->mNumPositionKeys, tick, pose.position);
      sample(channel->mRotationKeys, channel->mNumRotationKeys, tick, pose.rotation);
      sample(channel->mScalingKeys, channel->mNumScalingKeys, tick, pose.scale);
    }
  }
}

}  // namespace toco::assets
