#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "compiler/llvm/codegen.h"

namespace toco::native {

/// Object files, kept in an LMDB file in the user's cache folder. An entry's key covers the IR, its
/// placement, this build of Toco and the processor. The cache only saves time, so one that is damaged, full
/// or unwritable is no error.
class CodeCache {
 public:
  CodeCache(const ir::Module& module, const Target& target, const spirv::Placement* placement);

  [[nodiscard]] std::optional<std::string> find(Tier tier) const;
  void keep(Tier tier, const std::string& object) const;

 private:
  [[nodiscard]] std::string key(Tier tier) const;

  std::filesystem::path file_;  // Empty if there is no cache.
  std::string hash_;
};

}  // namespace toco::native
