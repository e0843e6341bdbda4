#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "vm/error.h"

namespace toco {

/// A temporary folder, which goes with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code fault;
    std::string name = (std::filesystem::temp_directory_path(fault) / "toco-XXXXXX").string();
    if (fault || ::mkdtemp(name.data()) == nullptr)
      throw Error("cannot make a temporary folder; see $TMPDIR");
    path_ = std::filesystem::absolute(name);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace toco
