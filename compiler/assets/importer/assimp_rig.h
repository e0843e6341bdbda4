// The joints and animations of assimp's scene.
#pragma once

#include <assimp/scene.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/assets/importer/draft.h"
#include "compiler/assets/importer/job.h"

namespace toco::assets {

/// Makes a joint of each node that is a bone or is animated, and of its ancestors.
class Rig {
 public:
  struct Node {
    const aiNode* source;
    std::optional<std::size_t> parent;
    aiMatrix4x4 to_model;  ///< At rest.
    std::optional<std::uint16_t> joint;
  };

  /// How a node's mesh goes into the model.
  struct Placement {
    aiMatrix4x4 baked;                   ///< To apply to its vertices.
    std::vector<Influences> influences;  ///< For each vertex; none if the model has no joints.
  };

  /// Adds the joints to `model`.
  Rig(Job& job, const aiScene& scene, ModelData& model);

  /// Parents come first.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  /// This may add joints, since each has one bind pose and two meshes may need different ones.
  Placement place(const Node& node, const aiMesh& mesh);

  /// Samples the animations into the model. Call it after every `place`.
  void add_animations();

 private:
  [[nodiscard]] std::size_t index_of(const aiString& name) const;
  std::uint16_t add_joint(const Joint& joint);
  std::uint16_t bind(std::uint16_t joint, const aiMatrix4x4& inverse_bind);
  void add_animation(const aiAnimation& animation);

  Job& job_;
  const aiScene& scene_;
  ModelData& model_;
  std::vector<Node> nodes_;
  std::multimap<std::string, std::size_t> by_name_;
  std::multimap<std::uint16_t, std::uint16_t> bound_;  // A node's joint, and those that bind vertices to it.
};

}  // namespace toco::assets
