// From the bytes of a file to a typed value, and back.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vm/heap.h"
#include "vm/json.h"
#include "vm/type.h"

namespace toco::files {

/// As `Format` in std.files.
enum class Format : std::uint8_t { Auto, Text, Json, Csv, Bytes };

/// What a file is to be read as.
struct Reading {
  std::string_view path;  ///< Its extension decides what `Auto` means.
  Format format = Format::Auto;
  const Type* type = nullptr;
  std::string_view name;  ///< Of the input, for messages.
  /// Whether a field that a JSON file lacks is taken from `defaults`, or is zero if that is null. Otherwise
  /// it is a fault. Fields that the type lacks are always passed over. It is set for saves; see `read_csv`.
  bool fill = false;
  const Word* defaults = nullptr;
};

/// The value's leaves. The caller owns the `Ref`s.
/// @throws Error, naming the place in the file and the cause.
std::vector<Word> decode(std::string_view bytes, const Reading& reading, Heap& heap);

/// The bytes of a file for the value that `json` spells.
/// @throws Error if the format cannot hold it.
std::string encode(const std::string& json, std::string_view path, Format format);

}  // namespace toco::files
