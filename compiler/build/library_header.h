// The C header of a library. embed/api.cpp defines its functions, and embed/shapes.h follows its types.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "compiler/graph/project.h"
#include "vm/program.h"

namespace toco::build {

/// What follows the prefix in the name of each function.
constexpr std::array<std::string_view, 9> library_functions{"create", "destroy", "step", "want",   "save",
                                                            "load",   "hash",    "tick", "message"};

/// How every header starts.
constexpr std::string_view header_mark = "/* Made by `toco build --lib`";

struct LibraryHeader {
  std::string text;
  /// Stands for its types. A host hands it to `create`, which so finds out a header of another library.
  std::string interface;
};

/// `info` is that of `project`, and `prefix` is from `prefix_of`.
/// @throws Error if the program's tick rate is wrong.
LibraryHeader library_header(const Project& project, const ProgramInfo& info, const std::string& prefix);

}  // namespace toco::build
