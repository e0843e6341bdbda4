// Runs LLVM's linker as a child, since it cannot link twice in one process. Nothing touches the disk.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace toco::build {

/// An object file or archive.
struct LinkInput {
  std::string name;  ///< For messages.
  std::string_view bytes;
};

/// Gives what `ld.lld` makes of the inputs, followed by these arguments.
/// @throws Error, with the linker's own words, if it is missing or fails.
std::string link(const std::vector<LinkInput>& inputs, const std::vector<std::string>& arguments);

/// The file from which this computer loads a shared library, such as `libc.so.6`.
/// @throws Error if it has none.
std::string shared_library(const std::string& name);

}  // namespace toco::build
