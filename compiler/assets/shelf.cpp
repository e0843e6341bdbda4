#include "compiler/assets/shelf.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "compiler/assets/stock.h"
#include "compiler/graph/project_file.h"
#include "vm/file_stamp.h"

namespace toco {
namespace {

namespace fs = std::filesystem;

assets::Imported current(const std::string& path, const fs::path& file,
                         const std::optional<fs::path>& project, bool keep_sources) {
  std::error_code ignored;
  const bool has_source = fs::exists(file, ignored);
  if (project) {
    std::optional<assets::Imported> kept = assets::kept_asset(*project, path);
    if (kept && (!has_source || kept->is_fresh(file))) return std::move(*kept);
  }
  if (!has_source)
    throw Error(fmt::format("the asset '{}' is missing: there is no '{}'", path, file.string()));
  return assets::import_asset(file, keep_sources);
}

class CarriedAsset final : public Asset {
 public:
  CarriedAsset(const std::string& path, store::Value form) : Asset(path), form_(std::move(form)) {}

  [[nodiscard]] std::string identity() const override {
    std::call_once(hashed_, [this] { hash_ = std::hash<std::string>()(form_.as_blob()); });
    return fmt::format("carried {} {}", hash_, path());
  }
  [[nodiscard]] std::string read() const override { return form_.as_blob(); }

 private:
  store::Value form_;
  mutable std::once_flag hashed_;
  mutable std::size_t hash_ = 0;
};

class ShelvedAsset final : public Asset {
 public:
  ShelvedAsset(const std::string& path, fs::path file, std::optional<fs::path> project)
      : Asset(path), file_(std::move(file)), project_(std::move(project)) {}

  [[nodiscard]] std::string identity() const override {
    return fmt::format("file {}\n{}", file_.string(), project_.value_or("").string());
  }

  [[nodiscard]] std::uint64_t version() const override {
    const std::scoped_lock lock(mutex_);
    std::uint64_t version = version_of(file_);
    for (const auto& [file, when_read] : others_) version += version_of(file) - when_read;
    return version + drift_;
  }

  [[nodiscard]] std::string read() const override {
    const assets::Imported asset = current(path(), file_, project_, false);
    watch(asset);
    return asset.form.as_blob();
  }

 private:
  static std::uint64_t version_of(const fs::path& file) {
    const FileStamp stamp = stamp_of(file);
    return std::hash<std::string>()(
        fmt::format("{} {} {}", stamp.identity[1], stamp.size, stamp.changed.time_since_epoch().count()));
  }

  /// A model's other files are known only once it is read. Learning of them leaves the version as it is.
  void watch(const assets::Imported& asset) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [file, when_read] : others_) drift_ += version_of(file) - when_read;
    others_.clear();
    for (const assets::Imported::Source& source : std::span(asset.sources).subspan(1)) {
      const fs::path file = file_.parent_path() / source.path;
      others_.emplace(file, version_of(file));
    }
  }

  fs::path file_;
  std::optional<fs::path> project_;
  mutable std::mutex mutex_;
  mutable std::map<fs::path, std::uint64_t> others_;
  mutable std::uint64_t drift_ = 0;
};

}  // namespace

Shelf::Shelf(const fs::path& file) {
  std::error_code ignored;
  const fs::path whole = fs::absolute(file, ignored);
  folder_ = whole.parent_path();
  if (fs::is_regular_file(whole, ignored) && is_project_file(whole)) project_ = whole;
}

Shelf::Shelf(const fs::path& file, const store::Value& carried) : Shelf(file) {
  for (const store::Item& item : carried.items()) {
    if (item.value.kind() != store::Kind::Blob) throw store::Damaged("an asset is not a blob");
    carried_.emplace(item.key, item.value);
  }
}

std::shared_ptr<const Asset> Shelf::find(const std::string& path) const {
  if (const auto found = carried_.find(path); found != carried_.end())
    return std::make_shared<CarriedAsset>(path, found->second);
  return std::make_shared<ShelvedAsset>(path, source_of(path), project_);
}

bool Shelf::has(const std::string& path) const {
  std::error_code ignored;
  if (carried_.contains(path) || fs::is_regular_file(source_of(path), ignored)) return true;
  try {
    return project_ && std::ranges::binary_search(assets::kept_assets(*project_), path);
  } catch (const Error&) {
    return false;
  }
}

fs::path Shelf::source_of(const std::string& path) const { return folder_ / path; }

assets::Imported Shelf::with_sources(const std::string& path) const {
  return current(path, source_of(path), project_, true);
}

std::shared_ptr<const Shelf> shelf_of(const Project& project) {
  return project.shelf != nullptr ? project.shelf : std::make_shared<Shelf>(project[Project::main].path);
}

}  // namespace toco
