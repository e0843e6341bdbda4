// Wires join nodes, but text joins names. This keeps the two in step.
#pragma once

#include <string_view>

#include "graph-editor/edit/draft.h"

namespace toco::editor::edit {

/// Whether it is built in, or in the prelude.
bool is_standard_value(const Project& project, std::string_view name);
bool is_standard_type(const Project& project, std::string_view name);

/// Refuses what a definition cannot be called.
void require_name(const std::string& name);
/// The same for a field or a case, which may be a reserved word.
void require_field_name(const std::string& name);

/// "`speed`", or "this node" for one with no name.
std::string describe(const Node& node);

/// Sees to it that the text of each wire from a definition would find that definition. A definition in the
/// way is renamed if it is a newcomer or is local, and otherwise the command is refused. A name that nothing
/// defined becomes a wire if something now does.
void check_names(Draft& draft);

}  // namespace toco::editor::edit
