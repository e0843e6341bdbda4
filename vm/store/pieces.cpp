#include "vm/store/pieces.h"

#include <utility>

#include "vm/store/encoding_parts.h"

namespace toco::store {
namespace {

/// Each level has at most half the parts of the one below.
constexpr std::uint64_t most_levels = 32;

std::string bytes_of(const Hash& hash, const GetRecord& get) {
  Record record = get(hash);
  if (record.joined) {
    for (const Hash& chunk : record.links) {
      record.bytes += get(chunk).bytes;
      if (record.bytes.size() > largest_piece) throw Damaged("a value has more than 2 GiB");
    }
  }
  return std::move(record.bytes);
}

bool starts_with(std::string_view bytes, Tag tag) { return bytes.starts_with(static_cast<char>(tag)); }

/// Gathers the items of a long cell.
struct Gatherer {
  int depth;
  const GetRecord& get;
  const GetPiece& linked;
  Losses losses;
  std::vector<Item> items;
  std::vector<PieceLayout::Part> parts;

  /// Of a long cell or a part, whose level must be under `above`.
  PieceLayout::Part read(std::string_view bytes, std::uint64_t above) {
    Cursor cursor{bytes.substr(1)};
    PieceLayout::Part part{.level = cursor.take_count()};
    if (part.level >= above) throw Damaged("a part of a cell is out of place");
    const std::uint64_t count = cursor.take_count();
    const std::size_t before = items.size();
    if (part.level == 0) {
      const GetPiece counted = [&](const Hash& link, int deeper) {
        ++part.children;
        return linked(link, deeper);
      };
      read_items(cursor, count, depth, counted, items);
    } else {
      for (; part.children < count; ++part.children) {
        const std::uint64_t size = cursor.take_count();
        follow(cursor.take_hash(), size, part.level);
      }
    }
    if (!cursor.rest.empty()) throw Damaged("bytes follow a value's end");
    part.items = items.size() - before;
    return part;
  }

  void follow(const Hash& hash, std::uint64_t size, std::uint64_t above) {
    const std::size_t before = items.size();
    if (size == 0 || size > most_items || before + size > most_items)
      throw Damaged("a cell has too many items, or an empty part");
    try {
      const std::string bytes = bytes_of(hash, get);
      if (!starts_with(bytes, Tag::Part)) throw Damaged("a value stands where a part of a cell should");
      PieceLayout::Part part = read(bytes, above);
      if (part.items != size) throw Damaged("a part of a cell has the wrong number of items");
      part.hash = hash;
      parts.push_back(part);
    } catch (const Damaged&) {
      if (losses == Losses::Refuse) throw;
      items.resize(before + size);
    }
  }
};

}  // namespace

Hash put_chunks(std::string_view bytes, std::span<const std::size_t> links,
                const std::function<Hash(const Record&)>& put) {
  if (bytes.size() > largest_piece) throw Error("a value of more than 2 GiB cannot be stored");
  Record whole{.joined = true};
  for (std::size_t start = 0; start < bytes.size();) {
    Record chunk{.bytes = std::string(bytes.substr(start, first_chunk(bytes.substr(start))))};
    start += chunk.bytes.size();
    for (; !links.empty() && links.front() < start; links = links.subspan(1)) {
      chunk.links.push_back(Cursor{bytes.substr(links.front())}.take_hash());
    }
    whole.links.push_back(put(chunk));
  }
  return whole.links.size() == 1 ? whole.links.front() : put(whole);
}

Value read_piece(const Hash& hash, int depth, const GetRecord& get, const GetPiece& linked,
                 PieceLayout* layout, Losses losses) {
  const std::string bytes = bytes_of(hash, get);
  if (layout != nullptr) layout->bytes = bytes.size();
  const bool alone = losses == Losses::Allow && starts_with(bytes, Tag::Part);
  if (!alone && !starts_with(bytes, Tag::LongCell)) return decode_piece(bytes, depth, linked);
  Gatherer gatherer{depth, get, linked, losses, std::vector<Item>(alone ? 1 : 0)};
  gatherer.read(bytes, most_levels);
  if (layout != nullptr) layout->parts = std::move(gatherer.parts);
  return Value::cell(std::move(gatherer.items));
}

}  // namespace toco::store
