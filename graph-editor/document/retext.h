#pragma once

#include <map>
#include <optional>

#include "compiler/graph/stretch.h"
#include "graph-editor/model/revision.h"

namespace toco::editor::document {

/// For a copy of a revision's project whose graphs were edited: gives it the texts and locations that
/// `make_revision` would, by printing and reading only what has changed.
/// @return Where each changed module differs. None if it takes `make_revision`, as after a change to a `use`.
std::optional<std::map<ModuleId, graph::Stretch>> retext(const Revision& before, Project& edited);

}  // namespace toco::editor::document
