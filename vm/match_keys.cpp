// `match_keys` of array_ops.h.
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "vm/array_ops.h"
#include "vm/heap.h"

namespace toco {
namespace {

constexpr std::int32_t none = -1;

template <class T>
Word canonical_float(Word word) {
  const T value = from_word<T>(word);
  if (std::isnan(value)) return ~Word{0};
  return value == 0 ? 0 : word;
}

/// The same word for numbers that count as one key.
Word canonical(Scalar scalar, Word word) {
  if (scalar == Scalar::F32) return canonical_float<float>(word);
  return scalar == Scalar::F64 ? canonical_float<double>(word) : word;
}

bool is_bytes(const Array& array) { return array.layout->item_bytes == 1; }

bool same_item(const Array& a, std::size_t i, const Array& b, std::size_t j);

bool same_array(const Array* a, const Array* b) {
  if (a == b) return true;
  if (used_sizes(a) != used_sizes(b)) return false;
  if (length_of(a) == 0 || is_bytes(*a)) return as_text(a) == as_text(b);
  for (std::int32_t i = 0; i < a->length; ++i) {
    if (!same_item(*a, i, *b, i)) return false;
  }
  return true;
}

bool same_item(const Array& a, std::size_t i, const Array& b, std::size_t j) {
  const std::vector<Scalar>& columns = a.layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const Word x = a.get(c, i);
    const Word y = b.get(c, j);
    if (x == y) continue;
    const bool same = columns[c] == Scalar::Ref ? same_array(as_array(x), as_array(y))
                                                : canonical(columns[c], x) == canonical(columns[c], y);
    if (!same) return false;
  }
  return true;
}

/// Fibonacci hashing: the high bits depend on all of the input.
std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = std::rotl(hash, 29) ^ word;
  return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
}

std::uint64_t hash_item(const Array& array, std::size_t item);

std::uint64_t hash_array(const Array* array) {
  if (length_of(array) == 0) return 0;
  if (is_bytes(*array)) return XXH3_64bits(array->column(0), array->length);
  std::uint64_t hash = array->length;
  for (std::int32_t i = 0; i < array->length; ++i) hash = mix(hash, hash_item(*array, i));
  return hash;
}

std::uint64_t hash_item(const Array& array, std::size_t item) {
  const std::vector<Scalar>& columns = array.layout->columns;
  std::uint64_t hash = 0;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const Word word = array.get(c, item);
    hash = mix(hash, columns[c] == Scalar::Ref ? hash_array(as_array(word)) : canonical(columns[c], word));
  }
  return hash;
}

/// How many leading keys are the same in both.
std::int32_t common_prefix(const Array& a, const Array& b) {
  constexpr std::int32_t stride = 256;
  const std::int32_t most = std::min(a.length, b.length);
  const auto same_bits = [&](std::size_t first, std::size_t count) {
    for (std::size_t c = 0; c < a.layout->columns.size(); ++c) {
      const std::size_t size = size_of(a.layout->columns[c]);
      if (std::memcmp(a.column(c) + first * size, b.column(c) + first * size, count * size) != 0)
        return false;
    }
    return true;
  };
  std::int32_t same = 0;
  while (same < most && same_bits(same, std::min(stride, most - same))) same += std::min(stride, most - same);
  while (same < most && same_item(a, same, b, same)) ++same;
  return same;
}

/// Matches the keys from `first` on with the old keys from `first` on.
void match_by_hash(const Array& old_keys, const Array& keys, std::int32_t first,
                   std::span<std::int32_t> matches) {
  Heap& heap = *keys.heap;
  const auto old_count = static_cast<std::size_t>(old_keys.length - first);
  const int bits = static_cast<int>(std::bit_width(old_count)) + 1;
  const std::size_t slots = std::size_t{1} << bits;
  // A slot stands for one key: its last old index, which never changes, and its first that is not matched
  // yet.
  const Scratch<std::int32_t> last_memory(heap, slots);
  const Scratch<std::int32_t> unmatched_memory(heap, slots);
  const Scratch<std::int32_t> following_memory(heap, old_count);
  const std::span<std::int32_t> last = last_memory.items();
  const std::span<std::int32_t> unmatched = unmatched_memory.items();
  const std::span<std::int32_t> following = following_memory.items();
  std::ranges::fill(last, none);
  std::ranges::fill(unmatched, none);

  const auto slot_of = [&](const Array& array, std::int32_t item) {
    std::size_t slot = hash_item(array, item) >> (64 - bits);
    while (last[slot] != none && !same_item(old_keys, last[slot], array, item))
      slot = (slot + 1) & (slots - 1);
    return slot;
  };
  for (std::int32_t i = old_keys.length - 1; i >= first; --i) {
    const std::size_t slot = slot_of(old_keys, i);
    if (last[slot] == none) last[slot] = i;
    following[i - first] = unmatched[slot];
    unmatched[slot] = i;
  }
  for (std::int32_t i = first; i < keys.length; ++i) {
    std::int32_t& next = unmatched[slot_of(keys, i)];
    matches[i] = next;
    if (next != none) next = following[next - first];
  }
}

}  // namespace

Array* match_keys(const Array* old_keys, const Array* keys) {
  if (length_of(keys) == 0) return nullptr;
  OwnedArray result(keys->heap->allocate(keys->heap->layout(Scalar::I32), extent_1d(keys->length)));
  const std::span<std::int32_t> matches = result->items<std::int32_t>(0);
  const std::int32_t same = old_keys != nullptr ? common_prefix(*old_keys, *keys) : 0;
  std::iota(matches.begin(), matches.begin() + same, 0);
  if (same < keys->length && same < length_of(old_keys)) {
    match_by_hash(*old_keys, *keys, same, matches);
  } else {
    std::ranges::fill(matches.subspan(same), none);
  }
  return result.release();
}

}  // namespace toco
