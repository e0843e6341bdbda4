// Makes a static library and a C header of a project. docs/embedding.md describes them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "compiler/build/image.h"
#include "compiler/build/library_runtime.h"

namespace toco::build {

struct LibraryOptions {
  /// `FOLDER/NAME`, for `libNAME.a` and `NAME.h` in that folder; or the archive itself, if it ends in `.a`.
  std::filesystem::path output;
  Processor processor = Processor::X64;
  Progress progress;
};

struct BuiltLibrary {
  std::filesystem::path archive;
  std::filesystem::path header;
  std::string prefix;  ///< Of the names in the header.
};

/// Adds the project's errors and warnings to `diagnostics`, and gives none if there are errors.
/// @throws Error for a missing asset, a faulty output or link, or what `progress` does. Earlier outputs are
/// then whole.
std::optional<BuiltLibrary> build_library(const Project& project, const LibraryOptions& options,
                                          Diagnostics& diagnostics);

}  // namespace toco::build
