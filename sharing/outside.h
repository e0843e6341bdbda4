// Which files of a program may travel without `--allow-outside`.
#pragma once

#include <filesystem>
#include <vector>

#include "sharing/site.h"

namespace toco::sharing {

/// Whether a path, from a program's folder, leads out of that or has a hidden part. Links are not followed.
bool leaves_or_hides(const std::filesystem::path& path);

/// Refuses to send versions that hold such a file. A project takes in whatever its program names, and that
/// program may be a stranger's, who could so fetch any picture or module of this machine.
/// @throws Error that names the file.
void refuse_outside(const store::Transaction& view, const std::vector<versions::Version>& sent);

}  // namespace toco::sharing
