// Reading a stored value one piece at a time.
#pragma once

#include <cstddef>
#include <functional>

#include "vm/store/record.h"

namespace toco::store {

/// More than a value that is read whole can take; a few records can claim far more by repeating a chunk.
inline constexpr std::size_t largest_piece = std::size_t{2} << 30;

/// Throws `Damaged` if there is no such record.
using GetRecord = std::function<Record(const Hash& hash)>;

/// The piece with that hash, with what `linked` gives in place of each of its links.
/// @throws Damaged
Value read_piece(const Hash& hash, int depth, const GetRecord& get, const GetPiece& linked);

}  // namespace toco::store
