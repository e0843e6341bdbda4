#include "sharing/unpacker.h"

#include <fmt/core.h>

#include <ranges>

#include "vm/store/encoding_parts.h"
#include "vm/store/pieces.h"

namespace toco::sharing {
namespace {

using store::Damaged;
using store::Hash;
using store::Record;
using store::Value;

/// Two bytes of any piece but a blob may be an item of a cell.
constexpr std::uint64_t weight_of_cells = sizeof(store::Item) / 2;
constexpr std::uint64_t most_kept = std::uint64_t{512} << 20;

}  // namespace

Value Unpacker::get(const Hash& hash) {
  if (kept_weight_ > most_kept) {
    pieces_.clear();
    kept_weight_ = 0;
  }
  weight_ = 0;
  return piece(hash, 0);
}

void Unpacker::weigh(std::uint64_t weight) {
  weight_ += weight;
  if (weight_ > largest_value_)
    throw Damaged(fmt::format("a value would take more than {} MiB", largest_value_ >> 20));
}

Value Unpacker::piece(const Hash& hash, int depth) {
  if (const auto found = pieces_.find(hash); found != pieces_.end()) {
    weigh(found->second.weight);
    return found->second.value;
  }
  const std::uint64_t before = weight_;
  std::vector<Hash> fresh;
  std::multiset<Hash> links;
  std::uint64_t factor = 0;
  std::size_t chunks_left = 0;
  const auto get_record = [&](const Hash& part) {
    const bool is_held = holdings_.contains(part);
    Record record = is_held ? holdings_.get(part) : spool_.get(part);
    const bool is_chunk = chunks_left > 0;
    // Any other record but the first is a part of a long cell.
    if (!is_chunk && part != hash && !links.extract(part))
      throw Damaged("a record does not list one of its links");
    chunks_left = is_chunk ? chunks_left - 1 : (record.joined ? record.links.size() : 0);
    if (record.joined ? is_chunk || !record.bytes.empty() : record.bytes.empty())
      throw Damaged("a value is wrongly cut into chunks");
    if (!is_held) fresh.push_back(part);
    if (record.joined) return record;
    if (factor == 0) factor = record.bytes[0] == static_cast<char>(store::Tag::Blob) ? 1 : weight_of_cells;
    kept_weight_ += factor * size_of(record);
    weigh(factor * size_of(record));
    links.insert(record.links.begin(), record.links.end());
    return record;
  };
  Value value = store::read_piece(hash, depth, get_record, [&](const Hash& link, int link_depth) {
    if (!links.extract(link)) throw Damaged("a record does not list one of its links");
    return piece(link, link_depth);
  });
  if (!links.empty()) throw Damaged("a record lists a link that it does not have");
  // A joined record was read before its chunks, and a long cell before its parts.
  for (const Hash& part : fresh | std::views::reverse) {
    if (listed_.insert(part).second) new_records_.push_back(part);
  }
  pieces_[hash] = {value, weight_ - before};
  return value;
}

}  // namespace toco::sharing
