#pragma once

#include "compiler/versions/content.h"

namespace toco::versions {

/// Mends the uses that name what they mean, where one side has renamed that and the other has added the use:
/// parts of modules, cases of enums, named arguments, and fields. Other uses are wires, and need no mending.
///
/// Fields have no definition, so one counts as renamed only if a side no longer has its old name anywhere.
void follow_renames(Content& merged, const Content& base, const Content& ours, const Content& theirs);

}  // namespace toco::versions
