// The file under a recording: a header, and blocks that are only ever appended. docs/formats.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "vm/store/encoding.h"

namespace toco::store {

/// Appends values to a file that is valid at every moment: the header, which is rewritten after each block,
/// says how much of it counts. So a killed writer is told apart from a copy that was cut short.
class RecordingFile {
 public:
  /// Creates or replaces the file, with `first` as its first block.
  /// @throws Error, and an older file is then whole.
  RecordingFile(const std::filesystem::path& path, const Value& first);
  ~RecordingFile();
  RecordingFile(const RecordingFile&) = delete;
  RecordingFile& operator=(const RecordingFile&) = delete;

  /// The block is on the disk when this returns. After the `last`, readers refuse any further bytes.
  /// @throws Error, and the earlier blocks are then whole.
  void append(const Value& block, bool last);

 private:
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_ = -1;
  std::uint64_t length_ = 0;
  Hash chain_{};
};

/// The bytes of a finished file with one block.
std::string whole_file(const Value& block);

/// Whether the bytes start as a recording does.
bool is_recording(std::string_view bytes);

/// The blocks of a file with these bytes.
/// @throws Damaged if it is cut short, altered or something else; Error if it is of a newer format.
std::vector<Value> read_blocks(std::string_view bytes);

}  // namespace toco::store
