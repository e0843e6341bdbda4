#include "compiler/assets/stock.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "compiler/assets/compile_asset.h"
#include "compiler/assets/source_format.h"
#include "compiler/cache_file.h"
#include "compiler/graph/roots.h"
#include "compiler/libraries/library.h"
#include "vm/file_stamp.h"
#include "vm/store/store.h"
#include "vm/text_file.h"

namespace toco::assets {
namespace {

namespace fs = std::filesystem;
using store::Item;
using store::Value;

constexpr std::size_t max_path_bytes = 500;

std::string digest(std::string_view bytes) { return std::string(store::view(store::hash_of(bytes))); }

std::optional<std::string> content_of(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    return read_file(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

fs::path place_of(const Imported& asset, const Imported::Source& source, const fs::path& file) {
  return &source == asset.sources.data() ? file : file.parent_path() / source.path;
}

Imported compile_afresh(const fs::path& file) {
  // Read first: if the file changes meanwhile, the result is then stale, and is made again.
  const std::optional<std::string> before = content_of(file);
  Compiled compiled = compile_asset(file);
  Imported asset{.form = Value::blob(std::move(compiled.form)), .warnings = std::move(compiled.warnings)};
  for (const fs::path& source : compiled.sources) {
    const std::optional<std::string> content = asset.sources.empty() ? before : content_of(source);
    const fs::path relative =
        fs::absolute(source).lexically_normal().lexically_relative(file.lexically_normal().parent_path());
    asset.sources.push_back({relative.generic_string(), content ? digest(*content) : ""});
  }
  return asset;
}

/// A model's other files are known, and so hashed, only after the importer has read them. An exporter that
/// writes them one by one may have come between, and the old form would then pass for that of the new files.
Imported compile_settled(const fs::path& file) {
  constexpr int most_attempts = 3;
  for (int attempt = 1;; ++attempt) {
    const auto start = std::chrono::system_clock::now();
    Imported asset = compile_afresh(file);
    const auto is_newer = [&](const Imported::Source& source) {
      const auto changed = stamp_of(place_of(asset, source, file)).changed;
      return changed >= start && changed <= std::chrono::system_clock::now();
    };
    if (attempt == most_attempts || std::ranges::none_of(asset.sources, is_newer)) return asset;
  }
}

std::string root_of(const std::string& path) {
  if (path.size() > max_path_bytes)
    throw Error(fmt::format("the path of the asset '{}' has more than {} bytes", path, max_path_bytes));
  return std::string(asset_prefix) + path;
}

}  // namespace

bool looks_like_asset(const fs::path& file) {
  constexpr std::array<std::string_view, 15> known{".png",  ".jpg", ".jpeg", ".ttf",  ".otf",
                                                   ".wav",  ".ogg", ".oga",  ".flac", ".obj",
                                                   ".gltf", ".glb", ".fbx",  ".iqm",  ".iqe"};
  const std::string extension = small_extension(file);
  return std::ranges::find(known, extension) != known.end();
}

Value to_value(const Imported& asset) {
  std::vector<Item> sources;
  sources.reserve(asset.sources.size());
  for (const Imported::Source& source : asset.sources) {
    sources.push_back({"", Value::cell({{"path", Value::text(source.path)},
                                        {"hash", Value::blob(source.hash)},
                                        {"copy", source.copy.value_or(Value())}})});
  }
  std::vector<Item> warnings;
  warnings.reserve(asset.warnings.size());
  for (const std::string& warning : asset.warnings) warnings.push_back({"", Value::text(warning)});
  return Value::cell({{"form", asset.form},
                      {"sources", Value::cell(std::move(sources))},
                      {"warnings", Value::cell(std::move(warnings))}});
}

Imported imported_from(const Value& value) {
  Imported asset{.form = value.at("form")};
  for (const Item& item : value.at("sources").items()) {
    const Value& copy = item.value.at("copy");
    asset.sources.push_back({item.value.at("path").as_text(), item.value.at("hash").as_blob(),
                             copy.kind() == store::Kind::Blob ? std::optional(copy) : std::nullopt});
  }
  for (const Item& item : value.at("warnings").items()) asset.warnings.push_back(item.value.as_text());
  if (asset.form.kind() != store::Kind::Blob || asset.sources.empty())
    throw store::Damaged("an asset lacks its form or its source");
  return asset;
}

bool Imported::is_fresh(const fs::path& file) const {
  return std::ranges::all_of(sources, [&](const Source& source) {
    const std::optional<std::string> content = content_of(place_of(*this, source, file));
    return (content ? digest(*content) : "") == source.hash;
  });
}

Imported import_asset(const fs::path& file, bool keep_sources) {
  const CacheFile cache("assets.tocodb", std::uintmax_t{2} << 30);
  const fs::path whole = fs::absolute(file);
  const std::string key = cache.key_of(whole.lexically_normal().string());
  std::optional<Imported> asset;
  try {
    if (const std::optional<Value> found = cache.find(key)) asset = imported_from(*found);
  } catch (const store::Damaged&) {
    asset.reset();
  }
  if (!asset || !asset->is_fresh(whole)) {
    asset = compile_settled(whole);
    cache.keep(key, to_value(*asset));
  }
  if (!keep_sources) return *asset;
  for (Imported::Source& source : asset->sources) {
    if (std::optional<std::string> content = content_of(place_of(*asset, source, whole)))
      source.copy = Value::blob(std::move(*content));
  }
  return *asset;
}

std::vector<std::string> kept_assets(const fs::path& project) {
  std::vector<std::string> paths;
  store::Store(project, store::Store::Access::Read).read([&](const store::Transaction& view) {
    for (const auto& [name, hash] : view.roots()) {
      if (!name.starts_with(asset_prefix)) continue;
      std::string path = name.substr(asset_prefix.size());
      if (!libraries::name_of_lock(path)) paths.push_back(std::move(path));
    }
  });
  return paths;
}

std::optional<Imported> kept_asset(const fs::path& project, const std::string& path) {
  std::optional<Imported> asset;
  const std::string name = root_of(path);
  store::Store(project, store::Store::Access::Read).read([&](const store::Transaction& view) {
    if (const std::optional<store::Hash> root = view.root(name)) asset = imported_from(view.get(*root));
  });
  return asset;
}

void put_asset(const fs::path& project, const std::string& path, const Imported& asset) {
  const Value value = to_value(asset);
  store::Store::update(
      project, [&](store::Transaction& change) { change.set_root(root_of(path), change.put(value)); });
}

bool keep_asset(const fs::path& project, const std::string& path, const fs::path& file) {
  if (const std::optional<Imported> kept = kept_asset(project, path); kept && kept->is_fresh(file))
    return false;
  put_asset(project, path, import_asset(file, true));
  return true;
}

}  // namespace toco::assets
