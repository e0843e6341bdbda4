// A program's own copy of a library, with its pin. docs/libraries.md and docs/formats.md describe them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/project_file.h"

namespace toco::libraries {

inline constexpr std::size_t max_files = 10'000;
inline constexpr std::size_t max_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_path_bytes = 400;

/// The bytes of each file, by its path in the library.
using Files = std::map<std::string, std::string>;

/// Where a library comes from.
struct Origin {
  std::string source;  ///< A URL, or a path from the folder of the program.
  std::string ref;     ///< The branch, tag or commit that was asked for, if any.
  std::string commit;  ///< Empty unless it came through git.
  friend bool operator==(const Origin&, const Origin&) = default;
};

/// What a library was when it was added or last updated.
struct Pin {
  Origin origin;
  std::map<std::string, std::string> digests;  ///< In hexadecimal, by path.

  /// Of all paths and digests, in hexadecimal.
  [[nodiscard]] std::string hash() const;
  friend bool operator==(const Pin&, const Pin&) = default;
};

struct Library {
  std::string name;
  Pin pin;
  Files files;  ///< As they are now.

  /// The paths of the files that differ from the pin, are missing or are new.
  [[nodiscard]] std::vector<std::string> edited() const;
  /// With the keys that a program knows them by. Each is as much of its file as can be read.
  [[nodiscard]] std::vector<StoredModule> modules() const;
  friend bool operator==(const Library&, const Library&) = default;
};

/// By name.
using Libraries = std::map<std::string, Library>;

/// Line ends and a byte order mark make no difference to a text's digest, since git may change them.
Pin pin_of(Origin origin, const Files& files);

/// Letters, digits, `_` and `-`, of which there are 1 to 64.
bool is_name(std::string_view name);
/// Whether a library may have a file there: it stays inside, and no part of it is hidden.
bool is_plain_path(std::string_view path);
bool is_module_path(std::string_view path);

/// `libraries/NAME/`, with which the keys of its modules and the paths of its assets start.
std::string prefix_of(std::string_view name);
/// `libraries/NAME.lock`.
std::string lock_of(std::string_view name);
/// The name that `lock_of` would give this path for, if any.
std::optional<std::string> name_of_lock(std::string_view path);
/// The name of the library that a module's key or an asset's path would lie in, if any.
std::optional<std::string> name_around(std::string_view path);

/// The text of a lock file.
std::string lock_text(const Pin& pin);
/// None if the text is no lock file of Toco's.
/// @throws Error, naming `file`, if it is one but is damaged or newer.
std::optional<Pin> read_lock(std::string_view text, const std::filesystem::path& file);

/// A project holds a library in the form of an asset whose own file is the lock file. So versions, merging
/// and the rescue after damage treat it as one.
store::Value to_value(const Library& library);
/// @throws store::Damaged
Library library_from(const std::string& name, const store::Value& value);

/// Counts what a library is being made of.
class Tally {
 public:
  /// Messages call the library `shown`.
  explicit Tally(std::string shown) : shown_(std::move(shown)) {}

  /// @throws Error once there is more than a library may have.
  void add(std::size_t bytes);

 private:
  std::string shown_;
  std::size_t files_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace toco::libraries
