// Turning assimp's materials into metallic-roughness ones.
#pragma once

#include <array>

#include "compiler/assets/importer/textures.h"

struct aiMaterial;  // NOLINT(readability-identifier-naming): assimp's name.

namespace toco::assets {

/// Which of a mesh's uvs a material reads, and how it moves them. Its first texture speaks for all.
struct UvMapping {
  unsigned set = 0;
  std::array<Float3, 2> rows = {{{1, 0, 0}, {0, 1, 0}}};  ///< They multiply (u, v, 1), with v down.
};

/// Leaves the name empty. glTF has a meaning for everything; the other formats need some guessing.
Material convert_material(const aiMaterial& source, bool is_gltf, Textures& textures);

UvMapping uv_mapping_of(const aiMaterial& source);

}  // namespace toco::assets
