#pragma once

#include "compiler/versions/content.h"

namespace toco::versions {

/// `now`, with the definitions that `find_definitions` finds by that name as they are in `old`. The name may
/// be that of either. They keep their present names and users. What they use and `now` lacks comes back too.
/// @throws Error if `old` has no such definition, or `now` no place for it.
Content restore_definition(Content now, const Content& old, std::string_view name);

}  // namespace toco::versions
