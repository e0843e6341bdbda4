#pragma once

#include <string>

#include "compiler/assets/importer/draft.h"
#include "compiler/assets/importer/job.h"
#include "compiler/assets/source_format.h"

namespace toco::assets {

/// Reads the job's OBJ, glTF, GLB or FBX file, whose bytes these are.
/// @throws Error if it is damaged, lacks a file that holds its vertices, or passes a limit.
Draft read_assimp(Job& job, std::string bytes, Format format);

}  // namespace toco::assets
