#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "compiler/versions/repository.h"
#include "vm/store/record.h"

namespace toco::sharing {

/// This side's project. Neither file has to exist before a pull.
struct Site {
  std::filesystem::path file;     ///< A text or a project, as the user named it.
  std::filesystem::path project;  ///< That file, or the project beside it.
  /// Its versions, with the assets as their files are now.
  std::function<versions::Repository()> open;
  std::size_t limit = 0;       ///< The most bytes that one transfer may bring, uncompressed.
  bool allow_outside = false;  ///< Takes and gives modules and assets whose paths leave the folder.
  /// The most memory that one value may take, with each of its parts counted as often as it occurs.
  std::uint64_t largest_value = std::uint64_t{4} << 30;
};

/// What a project has in its store; nothing if there is no project. Each call is a transaction of its own, so
/// that a transfer never keeps an editor waiting.
class Holdings {
 public:
  explicit Holdings(const std::filesystem::path& project);

  /// Does not call `look` if there is no project.
  void read(const std::function<void(const store::Transaction&)>& look);
  bool contains(const store::Hash& hash);
  /// @throws Error if it lacks that.
  store::Record get(const store::Hash& hash);

 private:
  std::optional<store::Store> store_;
};

/// What a record counts for in limits and totals.
inline std::uint64_t size_of(const store::Record& record) {
  return record.bytes.size() + (record.links.size() + 1) * sizeof(store::Hash);
}

}  // namespace toco::sharing
