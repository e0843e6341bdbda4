// Imported assets in a store: a project file, or the user's cache.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "vm/store/value.h"

namespace toco::assets {

/// A compiled form, with the files that it was made from.
struct Imported {
  struct Source {
    std::string path;                  ///< From the folder of the asset's own file, which is the first.
    std::string hash;                  ///< Empty for one that was looked for in vain.
    std::optional<store::Value> copy;  ///< A blob. Projects keep it, so that they can be exported.
  };

  store::Value form;  ///< A blob.
  std::vector<Source> sources;
  std::vector<std::string> warnings;

  /// Whether importing `file` now would read the same bytes.
  [[nodiscard]] bool is_fresh(const std::filesystem::path& file) const;
};

/// Whether its name ends as those of images, fonts, sounds and models do.
bool looks_like_asset(const std::filesystem::path& file);

store::Value to_value(const Imported& asset);
/// @throws store::Damaged
Imported imported_from(const store::Value& value);

/// Compiles a file, unless the user's cache has the result. With `keep_sources` each source has its `copy`.
/// @throws what `compile_asset` does.
Imported import_asset(const std::filesystem::path& file, bool keep_sources = false);

/// The paths of the assets that a project keeps, in order. The functions below throw what `Store` does.
std::vector<std::string> kept_assets(const std::filesystem::path& project);
std::optional<Imported> kept_asset(const std::filesystem::path& project, const std::string& path);
/// Stores an asset in a project, in place of any of that path.
void put_asset(const std::filesystem::path& project, const std::string& path, const Imported& asset);
/// Imports `file` into the project as `path`, unless that has it already. False if nothing changed.
/// @throws what `import_asset` does too, and an earlier copy then stays.
bool keep_asset(const std::filesystem::path& project, const std::string& path,
                const std::filesystem::path& file);

}  // namespace toco::assets
