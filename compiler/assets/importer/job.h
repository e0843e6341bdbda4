// One import: the files that it reads, and its warnings.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compiler/assets/reply.h"

namespace toco::assets {

class Job {
 public:
  /// Either may be empty.
  struct Listener {
    std::function<void(Reply kind, std::string_view body)> send;  ///< Gets the sources and the warnings.
    std::function<void(std::uint64_t bytes)> has_read;            ///< Gets the total after each file.
  };

  Job(std::filesystem::path file, Listener listener);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  /// A file's bytes.
  std::string read(const std::filesystem::path& path);

  /// The file that a model means by `name`, which was perhaps written on another machine. Every place that is
  /// tried becomes a source. An absolute path is not followed: only its last part counts.
  std::optional<std::filesystem::path> find(std::string_view name);

  /// Adds a warning, once, after the file's name.
  void warn(const std::string& message);

 private:
  bool try_place(const std::filesystem::path& path);

  std::filesystem::path file_;
  Listener listener_;
  std::uint64_t bytes_read_ = 0;
  std::set<std::filesystem::path> sources_;
  std::set<std::string> warnings_;
};

}  // namespace toco::assets
