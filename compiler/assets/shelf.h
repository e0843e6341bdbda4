#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "compiler/graph/project.h"
#include "vm/asset.h"
#include "vm/store/value.h"

namespace toco {

namespace assets {
struct Imported;
}

/// Where a program's assets come from. Each is known by its path from the folder of the main file.
///
/// An asset is its source file, compiled once and kept in the user's cache folder. A project file keeps
/// copies, which serve while their sources are unchanged or gone. A recording carries its own.
class Shelf {
 public:
  /// The assets of the program or project `file`.
  explicit Shelf(const std::filesystem::path& file);
  /// The same, but those in `carried`, a cell of compiled forms by path, come first.
  Shelf(const std::filesystem::path& file, const store::Value& carried);

  /// Nothing is read until the asset is.
  [[nodiscard]] std::shared_ptr<const Asset> find(const std::string& path) const;
  /// Whether there is a source or a copy, whole or not.
  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] std::filesystem::path source_of(const std::string& path) const;
  /// The asset of its source or of the project's copy, with copies of the files that it is made from.
  /// @throws what `Asset::read` does.
  [[nodiscard]] assets::Imported with_sources(const std::string& path) const;

 private:
  std::filesystem::path folder_;
  std::optional<std::filesystem::path> project_;
  std::map<std::string, store::Value> carried_;
};

/// `Project::shelf`, or else that of its main file.
std::shared_ptr<const Shelf> shelf_of(const Project& project);

}  // namespace toco
