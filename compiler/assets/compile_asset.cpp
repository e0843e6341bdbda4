#include "compiler/assets/compile_asset.h"

#include "compiler/assets/run_importer.h"
#include "compiler/assets/source_format.h"
#include "vm/assets/form.h"
#include "vm/error.h"
#include "vm/text_file.h"

namespace toco::assets {
namespace {

namespace fs = std::filesystem;

Compiled compile_bytes(std::string bytes, const fs::path& file) {
  if (is_form(bytes)) {
    check_form(bytes);
    return {std::move(bytes), {file}};
  }
  return run_importer(file, format_of(bytes, file));
}

}  // namespace

Compiled compile_asset(const fs::path& file) {
  const std::string failure = "cannot import '" + file.string() + "': ";
  std::error_code ignored;
  if (fs::is_other(file, ignored)) throw Error(failure + "it is a pipe or a device, not a file");
  std::string bytes = read_file(file);
  try {
    return compile_bytes(std::move(bytes), file);
  } catch (const Error& error) {
    throw Error(failure + error.what());
  }
}

}  // namespace toco::assets
