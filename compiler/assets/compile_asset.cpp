#include "compiler/assets/compile_asset.h"

#include "vm/text_file.h"

namespace toco::assets {

Compiled compile_asset(const std::filesystem::path& file) { return {read_file(file), {file}}; }

}  // namespace toco::assets
