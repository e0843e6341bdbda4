#pragma once

#include <string>

#include "vm/type.h"

namespace toco::editor {

/// As `to_string`, but with the names that users know: `[vec2]`, `draw.Color`, `draw.Command`.
std::string type_name(const Type& type);

}  // namespace toco::editor
