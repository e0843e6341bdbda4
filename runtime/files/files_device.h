#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/device.h"
#include "runtime/files/access.h"

namespace toco::files {

/// The device of `out files`; see std.files. If it is `live`, the disk is used in the background, and answers
/// come when they are ready. Otherwise each comes on the next tick. `warn` may be empty.
/// @throws Error if an allowed path does not exist.
std::shared_ptr<PortDevice> make_device(const FileAccess& access, bool live,
                                        std::function<void(const std::string&)> warn);

}  // namespace toco::files
