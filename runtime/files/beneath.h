// Opening a path so that it cannot lead out of a folder, whatever is renamed or linked meanwhile.
#pragma once

#include <cstdint>
#include <string>

#include "vm/descriptor.h"

namespace toco::files {

/// Who follows the path. Both give the same results.
enum class Resolver : std::uint8_t {
  Kernel,  ///< `openat2`, or else `Walk` where an old kernel or a container refuses that call.
  Walk,    ///< One name at a time, each from the descriptor of the last.
};

/// As `openat`, for a file that exists. Links and `..` are followed while they stay beneath `folder`. If one
/// leaves it, or is absolute, the result is closed and `errno` is `EXDEV`.
Descriptor open_beneath(const Descriptor& folder, const std::string& path, int flags, Resolver resolver);

}  // namespace toco::files
