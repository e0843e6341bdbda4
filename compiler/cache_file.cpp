#include "compiler/cache_file.h"

#include <fmt/core.h>

#include "vm/store/store.h"
#include "vm/user_folder.h"

namespace toco {

namespace fs = std::filesystem;

CacheFile::CacheFile(std::string_view name, std::uintmax_t max_bytes) : max_bytes_(max_bytes) {
  std::error_code failure;
  const fs::path compiler = "/proc/self/exe";
  const auto built = fs::last_write_time(compiler, failure).time_since_epoch().count();
  if (failure) return;
  file_ = user_path(UserFolder::Cache, name);
  build_ = fmt::format("{} {}\n", built, fs::file_size(compiler, failure));
}

std::string CacheFile::key_of(std::string_view input) const {
  return std::string(store::view(store::hash_of(build_ + std::string(input))));
}

std::optional<store::Value> CacheFile::find(const std::string& key) const {
  std::error_code ignored;
  std::optional<store::Value> value;
  if (file_.empty() || !fs::exists(file_, ignored)) return value;
  try {
    store::Store(file_, store::Store::Access::Read).read([&](const store::Transaction& cache) {
      if (const std::optional<store::Hash> entry = cache.root(key)) value = cache.get(*entry);
    });
  } catch (const Error&) {
    fs::remove(file_, ignored);
  }
  return value;
}

void CacheFile::keep(const std::string& key, const store::Value& value) const {
  if (file_.empty()) return;
  std::error_code failure;
  fs::create_directories(file_.parent_path(), failure);
  if (fs::file_size(file_, failure) > max_bytes_ && !failure) fs::remove(file_, failure);
  try {
    store::Store::update(file_, [&](store::Transaction& cache) { cache.set_root(key, cache.put(value)); });
  } catch (const Error&) {
    fs::remove(file_, failure);
  }
}

}  // namespace toco
