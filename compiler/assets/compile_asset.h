#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace toco::assets {

struct Compiled {
  std::string form;  ///< See vm/assets/form.h. The same files always give the same bytes.
  /// Every file that it was made from, the given one first, and those that were looked for in vain.
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> warnings;  ///< Such as a missing texture; each names its file.
};

/// Imports an image, font, sound or model, which it tells apart by content. A compiled form passes unchanged.
/// Any thread may call it.
/// @throws Error, naming the file and the cause, if that is missing, damaged, too large or of no known kind.
Compiled compile_asset(const std::filesystem::path& file);

}  // namespace toco::assets
