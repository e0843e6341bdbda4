#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "vm/store/value.h"

namespace toco {

/// Values that were costly to make, in a store in the user's cache folder. A cache only saves time, so one
/// that is damaged, full or unwritable is no error.
class CacheFile {
 public:
  /// A file that has grown past `max_bytes` is started afresh.
  CacheFile(std::string_view name, std::uintmax_t max_bytes);

  /// The key for what this build of Toco makes of `input`.
  [[nodiscard]] std::string key_of(std::string_view input) const;
  [[nodiscard]] std::optional<store::Value> find(const std::string& key) const;
  void keep(const std::string& key, const store::Value& value) const;

 private:
  std::filesystem::path file_;  // Empty if there is no cache.
  std::string build_;
  std::uintmax_t max_bytes_;
};

}  // namespace toco
