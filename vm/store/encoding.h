// Values as bytes: the flat stream form, and the pieces that the store's records are made of.
// docs/formats.md describes both. Nothing here needs LMDB.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "vm/store/value.h"

namespace toco::store {

/// The version of streams and stores that this release writes. It reads this and all earlier ones.
inline constexpr std::uint64_t format_version = 1;

/// BLAKE2b, 256 bits.
using Hash = std::array<char, 32>;

Hash hash_of(std::string_view bytes);
inline std::string_view view(const Hash& hash) { return {hash.data(), hash.size()}; }

/// The whole value, with a version and a checksum.
std::string to_stream(const Value& value);

/// @throws Damaged if the bytes are cut short, altered or something else; Error if they are of a newer
/// format.
Value from_stream(std::string_view bytes);

/// Stores one encoded value, given where the hashes of the values that it links to start. Returns its hash.
using PutPiece = std::function<Hash(std::string_view bytes, std::span<const std::size_t> links)>;

/// Encodes `value` in pieces, inner ones first: each large part becomes a piece, which its cell links to.
Hash encode_pieces(const Value& value, const PutPiece& put);

/// Gives the value of a piece that is linked to from inside so many cells.
using GetPiece = std::function<Value(const Hash& hash, int depth)>;

/// @throws Damaged
Value decode_piece(std::string_view bytes, int depth, const GetPiece& get);

/// Appends a number as LEB128.
void append_count(std::string& out, std::uint64_t count);

/// Takes things off the front of some bytes. Throws `Damaged` at their end.
struct Cursor {
  std::string_view rest;

  std::string_view take(std::uint64_t bytes);
  std::uint8_t take_byte() { return static_cast<std::uint8_t>(take(1)[0]); }
  std::uint64_t take_count();
  Hash take_hash();
};

}  // namespace toco::store
