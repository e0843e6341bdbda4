#pragma once

#include <string>

#include "compiler/assets/importer/draft.h"

namespace toco::assets {

/// The form of a draft: a part for each material in use, welded, ordered for the GPU, and with levels of
/// detail.
/// @throws Error if it has neither triangles nor animations, or a number in it is not finite.
std::string finish_model(Draft draft);

}  // namespace toco::assets
