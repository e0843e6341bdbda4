#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string_view>

#include "vm/descriptor.h"
#include "vm/store/record.h"

namespace toco::sharing {

/// Records that have arrived, in a hidden file beside the project. They wait there until all have come and
/// are checked, so the project never holds half a transfer, and a broken one goes on from here.
///
/// Threads may share it. Everything throws `Error` if the file cannot be read or written.
class Spool {
 public:
  /// Keeps what an earlier transfer has left, as far as that is whole and within `limit` bytes.
  /// @throws Error also if another process has it open.
  Spool(const std::filesystem::path& project, std::uint64_t limit);
  /// Removes the file if it is empty or spent.
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  static std::filesystem::path path_for(const std::filesystem::path& project);

  [[nodiscard]] bool contains(const store::Hash& hash) const;
  [[nodiscard]] store::Record get(const store::Hash& hash) const;
  /// Takes a record as `store::seal` gives it, which has been checked.
  void add(std::string_view sealed);
  /// Says that what it holds is needed no more, unless further records come.
  void spend();

 private:
  struct Place {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
  };

  void open();
  void scan();
  [[nodiscard]] std::string read(Place place) const;
  [[nodiscard]] Error failure() const;

  std::filesystem::path path_;
  std::uint64_t limit_;
  Descriptor file_;
  mutable std::mutex mutex_;
  std::map<store::Hash, Place> places_;
  std::uint64_t size_ = 0;
  bool spent_ = false;
};

}  // namespace toco::sharing
