// A built game's recordings hold only a mark of its program.
#pragma once

#include <string>

#include "compiler/graph/project.h"
#include "vm/store/recording.h"

namespace toco::build {

/// A warning, with no full stop, if a built game made the recording and the project computes something else.
/// Otherwise, or if the project has errors, it is empty.
std::string mismatch(const Recording& recording, const Project& project);

}  // namespace toco::build
