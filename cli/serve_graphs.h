#pragma once

#include <string>

#include "player/options.h"

namespace toco::cli {

/// What a built game starts in order to run graphs. `release` is this program's.
player::Command serve_graphs_command(const std::string& release);

}  // namespace toco::cli
