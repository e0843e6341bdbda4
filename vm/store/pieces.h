// Reading a stored value one piece at a time. A *piece* is a value that has a hash of its own. The items of a
// long cell lie in a tree of *parts*, whose leaves are *runs* of items. docs/formats.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "vm/store/record.h"

namespace toco::store {

/// The version of stores that this release writes. The first had no long cells, and a file says that it has
/// that one until it gets any.
inline constexpr std::uint64_t store_version = 2;

/// More than a value that is read whole can take; a few records can claim far more by repeating a chunk.
inline constexpr std::size_t largest_piece = std::size_t{2} << 30;
/// The same for the items of a long cell, by repeating a part.
inline constexpr std::size_t most_items = std::size_t{1} << 24;

/// Throws `Damaged` if there is no such record.
using GetRecord = std::function<Record(const Hash& hash)>;

/// Gives `put` the records that hold what a `PutPiece` is given, each after its chunks.
Hash put_chunks(std::string_view bytes, std::span<const std::size_t> links,
                const std::function<Hash(const Record&)>& put);

/// How a piece is stored.
struct PieceLayout {
  struct Part {
    Hash hash{};
    std::uint64_t level = 0;   ///< 0 for a run.
    std::size_t items = 0;     ///< With those of the parts below it.
    std::size_t children = 0;  ///< The links of a run, or the parts right below any other.
  };

  std::size_t bytes = 0;    ///< Of its own encoding.
  std::vector<Part> parts;  ///< Each after those below it. Only a long cell has any.
};

enum class Losses : std::uint8_t {
  Refuse,
  /// Each item of a lost part is none. A part that is asked for alone gives a none, and then its items.
  Allow,
};

/// The piece with that hash, with what `linked` gives in place of each of its links. `get` is asked for all
/// of its chunks and parts.
/// @throws Damaged
Value read_piece(const Hash& hash, int depth, const GetRecord& get, const GetPiece& linked,
                 PieceLayout* layout = nullptr, Losses losses = Losses::Refuse);

}  // namespace toco::store
