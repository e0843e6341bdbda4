#pragma once

#include <filesystem>
#include <system_error>

#include "vm/error.h"

namespace toco {

/// Makes the folder that a file is to be written in, and those above it, unless they are there.
/// @throws Error
inline void make_folder_for(const std::filesystem::path& file) {
  if (!file.has_parent_path()) return;
  std::error_code fault;
  std::filesystem::create_directories(file.parent_path(), fault);
  if (fault) throw Error("cannot make the folder '" + file.parent_path().string() + "': " + fault.message());
}

}  // namespace toco
