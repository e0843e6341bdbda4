#include "compiler/llvm/code_cache.h"

#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>

#include <cstdlib>

#include "compiler/ir/print.h"
#include "compiler/spirv/placement.h"
#include "vm/store/store.h"

namespace toco::native {
namespace {

namespace fs = std::filesystem;

/// A larger cache is started afresh.
constexpr std::uintmax_t max_cache_bytes = std::uintmax_t{256} << 20;

fs::path cache_file() {
  const char* xdg = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (xdg != nullptr && *xdg == '/') return fs::path(xdg) / "toco/code.tocodb";
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/toco/code.tocodb" : fs::path();
}

}  // namespace

CodeCache::CodeCache(const ir::Module& module, const Target& target, const spirv::Placement* placement) {
  std::error_code failure;
  const fs::path compiler = "/proc/self/exe";
  const auto built = fs::last_write_time(compiler, failure).time_since_epoch().count();
  if (failure) return;
  file_ = cache_file();
  hash_ = store::view(store::hash_of(
      fmt::format("{} {} {} {} {} {} {}\n{}\n{}", built, fs::file_size(compiler, failure),
                  LLVM_VERSION_STRING, target.triple, target.cpu, target.features, target.vector_bytes(),
                  placement != nullptr ? placement->signature() : "", ir::print(module))));
}

std::string CodeCache::key(Tier tier) const {
  return (tier == Tier::Quick ? "quick " : "optimised ") + hash_;
}

std::optional<std::string> CodeCache::find(Tier tier) const {
  std::error_code ignored;
  std::optional<std::string> object;
  if (file_.empty() || !fs::exists(file_, ignored)) return object;
  try {
    store::Store(file_, store::Store::Access::Read).read([&](const store::Transaction& cache) {
      if (const std::optional<store::Hash> entry = cache.root(key(tier)))
        object = cache.get(*entry).as_blob();
    });
  } catch (const Error&) {
    fs::remove(file_, ignored);
  }
  return object;
}

void CodeCache::keep(Tier tier, const std::string& object) const {
  if (file_.empty()) return;
  std::error_code failure;
  fs::create_directories(file_.parent_path(), failure);
  if (fs::file_size(file_, failure) > max_cache_bytes && !failure) fs::remove(file_, failure);
  try {
    store::Store::update(file_, [&](store::Transaction& cache) {
      cache.set_root(key(tier), cache.put(store::Value::blob(object)));
    });
  } catch (const Error&) {
    fs::remove(file_, failure);
  }
}

}  // namespace toco::native
