// Diagnostics as a terminal shows them.
#pragma once

#include <string>
#include <string_view>

#include "compiler/graph/project.h"
#include "vm/harmless.h"

namespace toco {

/// The code in kebab case: `unknown-name`.
std::string_view name_of(DiagCode code);

/// Each diagnostic as `file:line:column: error[code]: message`, with its source line, fix and notes.
/// Errors come before warnings, each in source order. Repeats are dropped, and after 100 the rest are
/// counted.
std::string render(const Project& project, const Diagnostics& diagnostics);

}  // namespace toco
