#pragma once

#include "player/options.h"

namespace toco::cli {

/// The subcommands that docs/libraries.md describes.
player::Command lib_command();

}  // namespace toco::cli
