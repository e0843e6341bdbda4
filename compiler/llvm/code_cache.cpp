#include "compiler/llvm/code_cache.h"

#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>

#include "compiler/ir/print.h"
#include "compiler/spirv/placement.h"

namespace toco::native {

CodeCache::CodeCache(const ir::Module& module, const Target& target, const spirv::Placement* placement)
    : file_("code.tocodb", std::uintmax_t{256} << 20),
      hash_(file_.key_of(fmt::format(
          "{} {} {} {} {}\n{}\n{}", LLVM_VERSION_STRING, target.triple, target.cpu, target.features,
          target.vector_bytes(), placement != nullptr ? placement->signature() : "", ir::print(module)))) {}

std::string CodeCache::key(Tier tier) const {
  return (tier == Tier::Quick ? "quick " : "optimised ") + hash_;
}

std::optional<std::string> CodeCache::find(Tier tier) const {
  const std::optional<store::Value> object = file_.find(key(tier));
  if (!object || object->kind() != store::Kind::Blob) return std::nullopt;
  return object->as_blob();
}

void CodeCache::keep(Tier tier, const std::string& object) const {
  file_.keep(key(tier), store::Value::blob(object));
}

}  // namespace toco::native
