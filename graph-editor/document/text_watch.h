// Text files, as other programs leave them.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "vm/file_stamp.h"
#include "vm/store/encoding.h"

namespace toco::editor::document {

/// One version of a text file.
struct FileText {
  bool exists = false;
  std::string bytes;
  std::string text;    ///< By `decode_text`.
  store::Hash hash{};  ///< Of `text`.

  /// Another text as this file would hold it: with its line ends, and its byte order mark if that is UTF-8's.
  [[nodiscard]] std::string encode(std::string_view other) const;
};

/// Reads files only when they have changed.
class TextWatch {
 public:
  /// A text editor in the middle of saving leaves a file missing, empty or cut short.
  enum class Patience : std::uint8_t {
    Settled,  ///< A version counts once it has stayed for a moment.
    None,
  };

  /// The file as it is now, or null if that has not settled. It is valid until the next look at that file.
  /// @throws Error if it is there but cannot be read.
  const FileText* look(const std::filesystem::path& file, Patience patience);

 private:
  struct Watched {
    FileStamp stamp;
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
    bool settled = false;
    FileText text;
  };

  std::map<std::filesystem::path, Watched> files_;
};

/// Writes a new file beside `file`, as `game.LABEL.toco` or `game.LABEL-2.toco`, and gives its path.
std::filesystem::path write_beside(const std::filesystem::path& file, std::string_view label,
                                   std::string_view bytes);

}  // namespace toco::editor::document
