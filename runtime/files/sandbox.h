#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/files/access.h"
#include "runtime/files/beneath.h"

namespace toco::files {

/// No larger file is read or written. What is read stays in the history and in recordings.
constexpr std::size_t max_bytes = std::size_t{64} << 20;

/// The folder that a relative path starts from.
enum class Folder : std::uint8_t { Project, Saves };

/// Tells one version of a file from the next. No file has the stamp of zeros.
using Stamp = std::array<std::int64_t, 4>;

/// The files that a program may reach. All its calls throw `Failure`, and any thread may make them.
///
/// A path's own `..`s are taken out by its spelling, which picks one of the permitted places. The rest is
/// then opened beneath that place, so a symbolic link can lead only to somewhere within it.
class Sandbox {
 public:
  /// @throws Error if neither an allowed path nor the folder that would hold it exists.
  explicit Sandbox(const FileAccess& access, Resolver resolver = Resolver::Kernel);

  /// A regular file's bytes; nothing if it still has the `stamp`, which is then updated.
  std::optional<std::string> read(Folder from, std::string_view path, Stamp& stamp) const;
  /// The file then holds all its old bytes or all the new ones, even after a power cut.
  void write(Folder from, std::string_view path, std::string_view bytes) const;
  void remove(Folder from, std::string_view path) const;
  /// Sorted, without hidden names, and with `/` after those of folders. A missing folder is empty.
  [[nodiscard]] std::vector<std::string> list(Folder from, std::string_view path) const;

 private:
  struct Place {
    std::filesystem::path folder;  ///< Absolute and normal.
    std::filesystem::path only;    ///< The one name in it that may be reached, or empty for all.
    bool writable = false;
  };
  struct Located {
    Descriptor root;
    std::filesystem::path rest;
    bool alone = false;  ///< Its neighbours may not be reached, so it must not be a link.
  };
  enum class Use : std::uint8_t { Read, Remove, Write };

  void allow(const std::filesystem::path& path);
  [[nodiscard]] std::optional<std::string> read_carried(std::string_view path) const;
  [[nodiscard]] Located locate(Folder from, std::string_view path, Use use) const;
  [[nodiscard]] Descriptor open_parent(const Located& file, Use use) const;

  std::filesystem::path project_;
  std::filesystem::path saves_;
  std::vector<Place> places_;
  CarriedFiles carried_;
  Resolver resolver_;
};

}  // namespace toco::files
