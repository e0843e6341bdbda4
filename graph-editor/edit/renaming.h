#pragma once

#include "graph-editor/edit/edit.h"

namespace toco::editor::edit {

/// Renames a field of a `Record` or `RecordType`. If that alone would bring errors, it is renamed in all
/// records that have just the same fields, and in their uses.
void rename_field(Edit& edit, End field, const std::string& name);

}  // namespace toco::editor::edit
