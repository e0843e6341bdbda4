// `sort_by` of array_ops.h. It first finds the order, as indices, and then gathers the columns in it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#include "vm/array_ops.h"
#include "vm/heap.h"

// Baseline x86-64 has no vector minimum or maximum of wide integers.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define TOCO_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define TOCO_WIDE_VECTORS
#endif

namespace toco {
namespace {

using Index = std::uint32_t;

/// Up to this many items, comparing beats counting.
constexpr std::size_t few_items = 48;

template <class T>
using Rank = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/// An unsigned number that orders as the key does.
template <class T>
Rank<T> rank_of(T key) {
  constexpr Rank<T> sign = Rank<T>{1} << (sizeof(Rank<T>) * 8 - 1);
  if constexpr (std::is_floating_point_v<T>) {
    constexpr auto infinity = std::bit_cast<Rank<T>>(std::numeric_limits<T>::infinity());
    const auto bits = std::bit_cast<Rank<T>>(key);
    const Rank<T> magnitude = bits & ~sign;
    if (magnitude > infinity) return sign + infinity + 1;
    return bits >= sign ? sign - magnitude : sign + magnitude;
  } else {
    return static_cast<Rank<T>>(key) ^ (std::is_signed_v<T> ? sign : 0);
  }
}

template <class T>
struct KeyRange {
  Rank<T> lowest;
  Rank<T> spread;  ///< The highest rank less the lowest.
};

template <class T>
TOCO_WIDE_VECTORS KeyRange<T> range_of(std::span<const T> keys) {
  Rank<T> lowest = std::numeric_limits<Rank<T>>::max();
  Rank<T> highest = 0;
  for (const T key : keys) {
    const Rank<T> rank = rank_of(key);
    lowest = std::min(lowest, rank);
    highest = std::max(highest, rank);
  }
  return {lowest, highest - lowest};
}

/// Deals the items `[0, count)` stably into one bucket for each of `starts`, calling `place(item, position)`.
template <class Bucket, class Place>
void deal(std::size_t count, std::span<Index> starts, Bucket bucket, Place place) {
  std::ranges::fill(starts, 0);
  for (std::size_t i = 0; i < count; ++i) ++starts[bucket(i)];
  Index total = 0;
  for (Index& start : starts) total += std::exchange(start, total);
  for (std::size_t i = 0; i < count; ++i) place(static_cast<Index>(i), starts[bucket(i)]++);
}

/// For keys with few possible values: a single pass.
template <class T>
void count_order(Heap& heap, std::span<const T> keys, KeyRange<T> range, std::span<Index> order) {
  const Scratch<Index> starts(heap, std::size_t{range.spread} + 1);
  deal(
      keys.size(), starts.items(), [=](std::size_t i) { return rank_of(keys[i]) - range.lowest; },
      [=](Index item, Index position) { order[position] = item; });
}

/// Least significant digit first, over only the bits that the keys' range needs.
template <class T>
void radix_order(Heap& heap, std::span<const T> keys, KeyRange<T> range, std::span<Index> order) {
  const std::size_t count = keys.size();
  const int bits = static_cast<int>(std::bit_width(range.spread));
  const int widest = count < 2048 ? 8 : 11;
  const int passes = (bits + widest - 1) / widest;
  const int width = (bits + passes - 1) / passes;
  const Rank<T> mask = (Rank<T>{1} << width) - 1;

  const Scratch<Index> starts(heap, mask + 1);
  const Scratch<Index> other_order(heap, count);
  const Scratch<Rank<T>> ranks(heap, count);
  const Scratch<Rank<T>> other_ranks(heap, count);
  std::span<Rank<T>> from = ranks.items();
  std::span<Rank<T>> to = other_ranks.items();
  std::span<Index> order_from = order;
  std::span<Index> order_to = other_order.items();
  if (passes % 2 != 0) std::swap(order_from, order_to);  // So that the last pass writes to `order`.

  std::ranges::transform(keys, from.begin(), [=](T key) { return rank_of(key) - range.lowest; });
  std::iota(order_from.begin(), order_from.end(), 0);
  for (int shift = 0; shift < passes * width; shift += width) {
    deal(
        count, starts.items(), [=](std::size_t i) { return from[i] >> shift & mask; },
        [=](Index item, Index position) {
          to[position] = from[item];
          order_to[position] = order_from[item];
        });
    std::swap(from, to);
    std::swap(order_from, order_to);
  }
}

/// Breaking ties by index is stable, without the buffer that `std::stable_sort` takes from `malloc`.
template <class T, class Key>
void compare_order(std::span<const T> keys, Key key, std::span<Index> order) {
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [=](Index a, Index b) {
    const auto comparison = key(keys[a]) <=> key(keys[b]);
    return comparison != 0 ? comparison < 0 : a < b;
  });
}

/// Fills `order` and returns true, unless the keys are in order already.
template <class T>
bool find_order(const Array& key_array, std::span<Index> order) {
  const std::span<const T> keys = key_array.items<T>(0);
  const auto comparable = [](T key) {
    if constexpr (std::is_pointer_v<T>) {
      return as_text(key);
    } else {
      return rank_of(key);
    }
  };
  if (std::ranges::is_sorted(keys, {}, comparable)) return false;
  if constexpr (!std::is_pointer_v<T>) {
    if (keys.size() > few_items) {
      constexpr std::size_t most_buckets = std::size_t{1} << 18;  // More would not stay in the cache.
      const KeyRange<T> range = range_of(keys);
      const bool narrow = range.spread < std::min(keys.size() * 4, most_buckets);
      (narrow ? count_order<T> : radix_order<T>)(*key_array.heap, keys, range, order);
      return true;
    }
  }
  compare_order(keys, comparable, order);
  return true;
}

bool find_any_order(const Array& keys, std::span<Index> order) {
  switch (keys.layout->columns[0]) {
    case Scalar::Bool:
    case Scalar::U8: return find_order<std::uint8_t>(keys, order);
    case Scalar::I32: return find_order<std::int32_t>(keys, order);
    case Scalar::U32: return find_order<std::uint32_t>(keys, order);
    case Scalar::I64: return find_order<std::int64_t>(keys, order);
    case Scalar::U64: return find_order<std::uint64_t>(keys, order);
    case Scalar::F32: return find_order<float>(keys, order);
    case Scalar::F64: return find_order<double>(keys, order);
    case Scalar::Ref: return find_order<const Array*>(keys, order);
  }
  return false;
}

/// Gathers `Count` neighbouring columns of `Size` bytes in one walk through the order.
template <std::size_t Size, std::size_t Count>
std::size_t gather(Array& to, const Array& from, std::size_t first, std::span<const Index> order) {
  std::array<std::byte*, Count> targets{};
  std::array<const std::byte*, Count> sources{};
  for (std::size_t c = 0; c < Count; ++c) {
    targets[c] = to.column(first + c);
    sources[c] = from.column(first + c);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t item = order[i];
    for (std::size_t c = 0; c < Count; ++c)
      std::memcpy(targets[c] + i * Size, sources[c] + item * Size, Size);
  }
  return Count;
}

void gather_columns(Array& to, const Array& from, std::span<const Index> order) {
  const std::vector<Scalar>& columns = from.layout->columns;
  for (std::size_t c = 0; c < columns.size();) {
    const std::size_t size = size_of(columns[c]);
    std::size_t alike = 1;
    while (alike < 4 && c + alike < columns.size() && size_of(columns[c + alike]) == size) ++alike;
    if (size == 1) {
      c += gather<1, 1>(to, from, c, order);
    } else if (size == 8) {
      c += (alike >= 2 ? gather<8, 2> : gather<8, 1>)(to, from, c, order);
    } else {
      c += (alike == 4 ? gather<4, 4> : alike >= 2 ? gather<4, 2> : gather<4, 1>)(to, from, c, order);
    }
  }
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c] != Scalar::Ref) continue;
    for (Array* item : to.items<Array*>(c)) retain(item);
  }
}

}  // namespace

Array* sort_by(Array* items, const Array* keys) {
  if (length_of(items) < 2) return retain(items);
  const Scratch<Index> order(*items->heap, items->length);
  if (!find_any_order(*keys, order.items())) return retain(items);
  Array* sorted = items->heap->allocate(items->layout, extent_1d(items->length));
  gather_columns(*sorted, *items, order.items());
  return sorted;
}

}  // namespace toco
