#pragma once

#include <optional>
#include <string>

#include "compiler/cache_file.h"
#include "compiler/llvm/codegen.h"

namespace toco::native {

/// Object files, kept in the user's cache folder. An entry's key covers the IR, its placement, this build of
/// Toco and the processor.
class CodeCache {
 public:
  CodeCache(const ir::Module& module, const Target& target, const spirv::Placement* placement);

  [[nodiscard]] std::optional<std::string> find(Tier tier) const;
  void keep(Tier tier, const std::string& object) const;

 private:
  [[nodiscard]] std::string key(Tier tier) const;

  CacheFile file_;
  std::string hash_;
};

}  // namespace toco::native
