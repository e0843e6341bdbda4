#pragma once

#include "stdlib/embedded.h"

namespace toco {

/// The programs in this folder, sorted by name. A key is a file's name without `.toco`.
std::vector<EmbeddedModule> embedded_examples();

}  // namespace toco
