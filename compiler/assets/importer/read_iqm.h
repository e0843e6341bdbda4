#pragma once

#include <string_view>

#include "compiler/assets/importer/quake_model.h"

namespace toco::assets {

/// Reads an Inter-Quake Model of version 2.
/// @throws Error if it is damaged or passes a limit.
QuakeModel read_iqm(std::string_view bytes);

}  // namespace toco::assets
