#pragma once

#include <filesystem>

#include "compiler/assets/compile_asset.h"
#include "compiler/assets/source_format.h"

namespace toco::assets {

/// Compiles a file in a process of `toco-import`, so that a decoder that crashes, spins or takes all memory
/// on a damaged file harms nothing, and so that `toco` does not load the decoders' libraries.
/// @throws Error with the cause, without naming the file.
Compiled run_importer(const std::filesystem::path& file, Format format);

}  // namespace toco::assets
