// The files beside a project that a change of its program or assets has to keep in step.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/versions/ledger.h"

namespace toco::versions {

/// The text files of a program. Each is compared with how it stood when it last agreed with the project,
/// which the editor's root `edit/main` records. So a change on either side is found, and an open editor takes
/// none of ours for the user's.
class TextFiles {
 public:
  explicit TextFiles(std::filesystem::path main) : main_(std::move(main)) {}

  struct Reading {
    store::Value program;
    bool displaces = false;  ///< The project holds something else, which no text is known to have had.
  };
  /// The project's program, with each module whose text has changed taken from that. `view` is null if there
  /// is no project yet.
  /// @throws Unreadable, or Error if a module has changed both in the editor and in its file.
  Reading read(const store::Transaction* view);

  /// Writes each module whose file holds something else. A file that `read` did not see like this is first
  /// copied, and `notes` says so.
  void write(const std::vector<StoredModule>& modules, std::vector<std::string>& notes);

  /// Records the agreements that `read` and `write` have brought about.
  void record(store::Transaction& change) const;

 private:
  struct Agreement {
    store::Hash text{};
    store::Hash graph{};
    bool conflict = false;
  };

  [[nodiscard]] std::filesystem::path path_of(const StoredModule& module, bool main) const;
  [[nodiscard]] std::string key_of(const StoredModule& module, bool main) const;
  bool take_in(StoredModule& module, bool main, Reading& reading);

  std::filesystem::path main_;
  std::map<std::string, Agreement> before_;
  std::map<std::string, Agreement> agreed_;
};

/// The text with the line ends and the UTF-8 byte order mark of a file that had these bytes.
std::string encoded_like(std::string_view old_bytes, std::string_view text);

/// Tells whether a file is of a kind that assets are made of. No other is written.
using IsArt = std::function<bool(const std::filesystem::path&)>;

/// Brings the source files of an asset, whose own is `path` in `folder`, from `old` to `now`: both are values
/// as in `asset/PATH`. Only a file that `old` has a copy of is replaced, and a missing one is written only if
/// `create`.
void write_sources(const std::filesystem::path& folder, const std::string& path,
                   const std::optional<store::Value>& old, const store::Value& now, bool create,
                   const IsArt& is_art, std::vector<std::string>& notes);

}  // namespace toco::versions
