#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>

namespace toco {

/// What tells one version of a file from the next. All is zero if there is no such file.
struct FileStamp {
  bool empty = false;
  std::array<std::uint64_t, 2> identity{};  ///< Its device and inode.
  std::int64_t size = 0;
  std::chrono::system_clock::time_point written;
  std::chrono::system_clock::time_point changed;  ///< Unlike `written`, programs cannot set it.

  [[nodiscard]] bool exists() const { return *this != FileStamp{}; }
  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// It follows symbolic links.
FileStamp stamp_of(const std::filesystem::path& file);

}  // namespace toco
