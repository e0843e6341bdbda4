#pragma once

#include "compiler/versions/content.h"

namespace toco::versions {

/// The changes from `base` to `ours` and to `theirs`, together. Where they disagree the result holds both, as
/// `conflicts_in` shows. It may have modules that nothing uses any more, and has our copies of standard
/// modules unless only theirs have changed.
/// @throws Error if a module could not be written as text.
Content merge(const Content& base, const Content& ours, const Content& theirs);

}  // namespace toco::versions
