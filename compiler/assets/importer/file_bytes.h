// Reading numbers from a binary file, within its bounds.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "vm/error.h"

namespace toco::assets {

/// @throws Error, always.
[[noreturn]] inline void damaged(const std::string& cause) { throw Error("it is damaged: " + cause); }

/// @throws Error if the range passes the end.
inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) damaged("it is cut short");
  return bytes.substr(offset, size);
}

/// A little-endian number or record. @throws Error if it passes the end.
template <class Record>
Record little(std::string_view bytes, std::uint64_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

/// A big-endian number of up to four bytes. @throws Error if it passes the end.
inline std::uint32_t big(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  std::uint32_t number = 0;
  for (const char byte : slice(bytes, offset, size)) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

}  // namespace toco::assets
