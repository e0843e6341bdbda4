#pragma once

#include "stdlib/embedded.h"

namespace toco {

/// The files in and below this folder, sorted by path. The key of `pong.toco` is `pong`, that of
/// `shooter/enemies.toco` is `shooter.enemies`, and that of any other file is its path.
std::vector<EmbeddedModule> embedded_examples();

}  // namespace toco
