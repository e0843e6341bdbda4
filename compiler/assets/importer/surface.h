// Normals and tangents for triangles that lack them. Triangles are given as three vertices each.
#pragma once

#include <span>

#include "vm/assets/model.h"

namespace toco::assets {

/// Makes every normal of unit length. A missing one is smooth across edges of under 50 degrees.
void complete_normals(std::span<Vertex> corners);

/// Makes every tangent of unit length and square to its normal. A missing one follows the uvs, and is shared
/// by the triangles that share a vertex and are not mirror images of each other.
void complete_tangents(std::span<Vertex> corners);

}  // namespace toco::assets
