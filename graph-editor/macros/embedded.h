#pragma once

#include "stdlib/embedded.h"

namespace toco {

/// The `.toco` files of this folder. The key of `swap_x_and_y.toco` is `macros.swap_x_and_y`.
std::vector<EmbeddedModule> embedded_macros();

}  // namespace toco
