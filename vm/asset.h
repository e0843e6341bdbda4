// What `asset(path)` gives, as the runtime sees it.
//
// A handle is plain data: an enum named `asset`, whose one case no program can spell, with a text. That is
// the asset's path from the folder of the main file, and is empty in the type's zero, which means "none". A
// program cannot see what an asset holds or whether it has loaded, so neither can change a replay.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace toco {

/// An image, font, sound or model of a program. Threads share it.
class Asset {
 public:
  static constexpr std::string_view type_name = "asset";

  explicit Asset(std::string path) : path_(std::move(path)) {}
  Asset(const Asset&) = delete;
  Asset& operator=(const Asset&) = delete;
  virtual ~Asset() = default;

  /// What its handles hold.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Equal for assets that read alike, even in different programs.
  [[nodiscard]] virtual std::string identity() const = 0;
  /// Changes when `read` would give other bytes. It may ask the file system.
  [[nodiscard]] virtual std::uint64_t version() const { return 0; }
  /// Its compiled form; see vm/assets/. This may take long.
  /// @throws Error, naming it and the cause, if it is missing or damaged.
  [[nodiscard]] virtual std::string read() const = 0;

 private:
  std::string path_;
};

using Assets = std::vector<std::shared_ptr<const Asset>>;

/// The asset of a handle's text. Null for the empty text; one that fails to read if the program has no such
/// asset, as after an edit.
std::shared_ptr<const Asset> find_asset(std::span<const std::shared_ptr<const Asset>> assets,
                                        std::string_view path);

}  // namespace toco
