#pragma once

#include <string_view>
#include <vector>

namespace toco {

/// A file of this folder, as it was when the binary was built.
struct EmbeddedModule {
  std::string_view key;  ///< `prelude`, or `std.draw` for `std/draw.toco`.
  std::string_view source;
};

/// All of them, sorted by path.
std::vector<EmbeddedModule> embedded_modules();

}  // namespace toco
