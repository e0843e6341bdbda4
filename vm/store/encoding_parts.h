// The steps of encoding.cpp that the readers and writers of pieces share.
#pragma once

#include <vector>

#include "vm/store/encoding.h"

namespace toco::store {

/// The first byte of an encoding. Only a store has the last three.
enum class Tag : std::uint8_t {
  None,
  False,
  True,
  Natural,
  Negative,
  Real,
  Text,
  Blob,
  Symbol,
  Cell,
  Link,
  LongCell,
  Part,
};

/// Appends a value's encoding, but of a cell only what comes before its items.
void append_head(std::string& out, const Value& value);

/// Reads `count` items of a cell that lies inside `depth` others, and appends them.
/// @throws Damaged
void read_items(Cursor& cursor, std::uint64_t count, int depth, const GetPiece& get,
                std::vector<Item>& items);

}  // namespace toco::store
