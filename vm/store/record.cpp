#include "vm/store/record.h"

#include <algorithm>

#include "vm/store/compression.h"

namespace toco::store {
namespace {

enum class Codec : std::uint8_t { Raw, Zstd };

// Hashes depend on these three, and on `gear`.
constexpr std::size_t shortest_chunk = std::size_t{16} << 10;
constexpr std::size_t longest_chunk = std::size_t{128} << 10;
constexpr int cut_bits = 14;

/// Room for the list of chunks of a 32 GiB value.
constexpr std::size_t largest_content = std::size_t{64} << 20;

/// The table of the gear hash: the first outputs of SplitMix64 from seed 0.
constexpr auto gear = [] {
  std::array<std::uint64_t, 256> table{};
  std::uint64_t state = 0;
  for (std::uint64_t& entry : table) {
    entry = state += 0x9e3779b97f4a7c15;
    entry = (entry ^ (entry >> 30)) * 0xbf58476d1ce4e5b9;
    entry = (entry ^ (entry >> 27)) * 0x94d049bb133111eb;
    entry ^= entry >> 31;
  }
  return table;
}();

}  // namespace

std::string Record::content() const {
  std::string out(1, joined ? '\1' : '\0');
  append_count(out, links.size());
  for (const Hash& link : links) out += view(link);
  return out + bytes;
}

std::string seal(const Hash& hash, std::string_view content) {
  if (content.size() > largest_content) throw Error("a value is too large to be stored");
  const std::string packed = compress(content);
  const bool pays = packed.size() < content.size();
  std::string stored(view(hash));
  stored += static_cast<char>(pays ? Codec::Zstd : Codec::Raw);
  return stored.append(pays ? packed : content);
}

Record unseal(std::string_view stored) {
  Cursor cursor{stored};
  const Hash hash = cursor.take_hash();
  std::optional<std::string> unpacked;
  if (static_cast<Codec>(cursor.take_byte()) == Codec::Zstd) {
    unpacked = decompress(cursor.rest, largest_content);
    if (!unpacked) throw Damaged("a record cannot be unpacked");
    cursor.rest = *unpacked;
  }
  if (hash_of(cursor.rest) != hash) throw Damaged("a record does not match its hash");
  Record record;
  record.joined = cursor.take_byte() != 0;
  for (std::uint64_t count = cursor.take_count(); count > 0; --count)
    record.links.push_back(cursor.take_hash());
  record.bytes = cursor.rest;
  return record;
}

std::size_t first_chunk(std::string_view bytes) {
  const std::size_t limit = std::min(bytes.size(), longest_chunk);
  std::uint64_t rolling = 0;
  for (std::size_t at = shortest_chunk; at < limit; ++at) {
    rolling = (rolling << 1) + gear[static_cast<std::uint8_t>(bytes[at])];
    if (rolling >> (64 - cut_bits) == 0) return at + 1;
  }
  return limit;
}

}  // namespace toco::store
