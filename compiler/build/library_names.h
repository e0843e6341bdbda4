// Toco's names as C and C++ can take them. docs/embedding.md gives the rules, which hosts rely on.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace toco::build {

/// What starts every name in the header of the library `name`, before an underscore.
std::string prefix_of(std::string_view name);

/// Text that can stand inside a C comment.
std::string commented(std::string_view text);

/// Hands out the names of one header, so that none clashes with another, a keyword or a well-known macro.
class CNames {
 public:
  explicit CNames(std::string prefix) : prefix_(std::move(prefix)) {}

  /// `PREFIX_name`, for a type or a constant, with a number after it if that is taken.
  std::string global(std::string_view name);
  /// Keeps `global` from giving this whole name.
  void reserve(std::string name) { globals_.insert(std::move(name)); }
  /// For the members of one struct or union. Those that are good as they are stay so.
  [[nodiscard]] std::vector<std::string> members(std::span<const std::string> names) const;

 private:
  std::string prefix_;
  std::set<std::string, std::less<>> globals_;
};

}  // namespace toco::build
