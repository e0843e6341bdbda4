// The JSON of a glTF or GLB file, where assimp needs help with it.
#pragma once

#include <string>
#include <string_view>

#include "compiler/assets/source_format.h"

namespace toco::assets {

/// The file with `.1`, `.2` and so on after each repeated name of a node. glTF links joints and animations to
/// nodes by number, but assimp does so by name. JSON that cannot be parsed stays as it is.
/// @throws Error if a GLB file is cut short.
std::string with_unique_node_names(std::string file, Format format);

/// Names the faults of which assimp says only that it has no reader for the file.
/// @throws Error if the JSON cannot be parsed, or is not of version 2.
void check_gltf(std::string_view file, Format format);

}  // namespace toco::assets
