// One import: the files that it reads, the limits that it runs under, and its reply.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compiler/assets/reply.h"

namespace toco::assets {

inline constexpr std::uint64_t max_import_gibibytes = 4;

class Job {
 public:
  /// Limits this process's memory and CPU time.
  explicit Job(std::filesystem::path file);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  /// A file's bytes. The time limit grows with them.
  std::string read(const std::filesystem::path& path);

  /// The file that a model means by `name`, which was perhaps written on another machine. Every place that is
  /// tried becomes a source. An absolute path is not followed: only its last part counts.
  std::optional<std::filesystem::path> find(std::string_view name);

  /// Adds a warning, once, after the file's name.
  void warn(const std::string& message);

  /// Writes a record of the reply.
  static void send(Reply kind, std::string_view body);

 private:
  bool try_place(const std::filesystem::path& path);

  std::filesystem::path file_;
  std::uint64_t bytes_read_ = 0;
  std::set<std::filesystem::path> sources_;
  std::set<std::string> warnings_;
};

}  // namespace toco::assets
