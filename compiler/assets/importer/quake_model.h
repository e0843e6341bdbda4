// What IQM and IQE files hold, in their own conventions: z is up, and front faces are clockwise.
#pragma once

#include <string>
#include <vector>

#include "compiler/assets/importer/draft.h"
#include "compiler/assets/importer/job.h"

namespace toco::assets {

struct QuakeModel {
  struct Mesh {
    std::string material;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle.
  };
  struct Bone {
    std::string name;
    std::int32_t parent = -1;
    JointPose bind;
  };
  struct Clip {
    std::string name;
    float rate = 0;  ///< Frames a second, or 0 if the file does not say.
    bool loops = false;
    std::vector<std::vector<JointPose>> frames;
  };

  std::vector<Vertex> vertices;
  std::vector<Mesh> meshes;
  std::vector<Bone> bones;
  std::vector<Clip> clips;
};

/// The model in Toco's conventions. A material's name is taken as the file of its texture.
/// @throws Error if an index is out of range or a limit is passed.
Draft from_quake(Job& job, const QuakeModel& model);

}  // namespace toco::assets
