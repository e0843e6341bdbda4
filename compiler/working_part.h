// Running a program in which some work is still in progress.
#pragma once

#include <optional>

#include "compiler/graph/project.h"

namespace toco {

/// The project without the definitions, tests included, that have errors or depend on one, if no output needs
/// any of them. That has no errors, not even of loading. Ids and locations stay.
/// `diagnostics` are all that `check` gave for `project`.
std::optional<Project> working_part(const Project& project, Diagnostics diagnostics);

}  // namespace toco
