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

/// What `retext` takes, for a `program_value`. None unless that differs from the revision's only in the
/// graphs of the user's modules.
/// @throws store::Damaged
std::optional<Project> as_edited(const Revision& before, const store::Value& program);

}  // namespace toco::editor::document
