// Zstandard frames, as records, recordings, built games and joining players use them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace toco::store {

struct Compression {
  int level = 3;
  bool checksum = false;
  bool far_matches = false;  ///< Finds repeats that lie megabytes apart.
};

/// One frame, which states the size of its content.
std::string compress(std::string_view bytes, Compression how = {});

/// None if the frame is damaged, or holds more than `most` bytes. A size that so short a frame cannot hold is
/// refused before any memory is taken.
std::optional<std::string> decompress(std::string_view frame, std::uint64_t most);

}  // namespace toco::store
