#pragma once

#include <string_view>

#include "compiler/assets/importer/quake_model.h"

namespace toco::assets {

/// Reads Inter-Quake Export, the text form of IQM. Tangents, smoothing groups and custom arrays are skipped.
/// @throws Error, giving the line, if it is damaged or passes a limit.
QuakeModel read_iqe(std::string_view text);

}  // namespace toco::assets
