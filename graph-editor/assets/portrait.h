#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "runtime/draw/picture.h"

namespace toco::editor {

/// What the editor shows of one asset.
struct Portrait {
  std::string facts;                       ///< Such as `Image, 64 × 32`, or else why it cannot be used.
  std::shared_ptr<const Picture> picture;  ///< Null if it cannot.
};

/// Loads the asset `path` of the program or project `file`, which may take long. It throws nothing.
Portrait portray(const std::filesystem::path& file, const std::string& path);

}  // namespace toco::editor
