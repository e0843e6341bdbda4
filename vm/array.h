#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "vm/scalar.h"

namespace toco {

class Heap;
struct Watch;

/// The columns of an array: one for each leaf of its item. Interned by `Heap::layout`.
struct Layout {
  std::vector<Scalar> columns;
  std::vector<std::size_t> offsets;  ///< For each column, the sum of `size_of` the columns before it.
  std::size_t item_bytes = 0;
  bool has_refs = false;
};

/// Width, height and depth. Sizes beyond an array's rank are `unused_size`, and count as 1.
using Extent = std::array<std::int32_t, 3>;

constexpr std::int32_t unused_size = -1;

constexpr Extent extent_1d(std::int32_t length) { return {length, unused_size, unused_size}; }

constexpr std::int64_t max_array_items = 0x7fffffff;

/// Vector kernels load whole vectors that overlap either end of a column, and ignore the surplus lanes. So
/// this many bytes before and after every array's data can be read (but not written).
constexpr std::size_t array_slack = 1024;

/// The header of a text, array or grid. Its columns follow it, one after another (struct of arrays); grids
/// go row by row. A text is one `U8` column. **A null pointer is an empty array** of any layout, whose
/// sizes are all 0. Generated code reads these fields by their offsets.
///
/// Counts are not atomic: worker threads only run kernels that neither make nor drop references.
struct alignas(64) Array {
  std::int64_t references;
  std::int32_t length;
  Extent extent;
  std::int64_t capacity;  ///< Items that each column has room for; a multiple of 8.
  const Layout* layout;
  Heap* heap;
  Watch* watch = nullptr;       ///< Set while history wants to know of changes; see watch.h.
  std::uint32_t resident = 0;   ///< Not 0 while a device has its items; see residence.h.
  bool only_on_device = false;  ///< Its own columns are out of date.

  /// The size of all its columns, with their spare room.
  [[nodiscard]] std::size_t data_bytes() const { return layout->item_bytes * capacity; }
  /// What the heap gave, header included.
  [[nodiscard]] std::size_t block_bytes() const;

  [[nodiscard]] std::byte* column(std::size_t index) {
    return reinterpret_cast<std::byte*>(this + 1) + layout->offsets[index] * capacity;
  }
  [[nodiscard]] const std::byte* column(std::size_t index) const {
    return reinterpret_cast<const std::byte*>(this + 1) + layout->offsets[index] * capacity;
  }
  /// A column's items. `T` has the size of the column's scalar.
  template <class T>
  [[nodiscard]] std::span<T> items(std::size_t index) {
    return {reinterpret_cast<T*>(column(index)), static_cast<std::size_t>(length)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> items(std::size_t index) const {
    return {reinterpret_cast<const T*>(column(index)), static_cast<std::size_t>(length)};
  }
  /// One leaf of one item. A `Ref` is borrowed.
  [[nodiscard]] Word get(std::size_t column_index, std::size_t item) const {
    const std::byte* data = column(column_index);
    const std::size_t size = size_of(layout->columns[column_index]);
    if (size == 1) return static_cast<Word>(data[item]);
    if (size == 4) return read<std::uint32_t>(data + item * 4);
    return read<Word>(data + item * 8);
  }
  /// Overwrites one leaf of one item, with no counting of references.
  void put(std::size_t column_index, std::size_t item, Word word) {
    std::byte* data = column(column_index);
    const std::size_t size = size_of(layout->columns[column_index]);
    if (size == 1) {
      data[item] = static_cast<std::byte>(word);
    } else if (size == 4) {
      std::memcpy(data + item * 4, &word, 4);
    } else {
      std::memcpy(data + item * 8, &word, 8);
    }
  }

 private:
  template <class T>
  static T read(const std::byte* at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
  }
};
static_assert(sizeof(Array) == 64);
static_assert(std::endian::native == std::endian::little);

inline Array* as_array(Word word) { return from_word<Array*>(word); }
inline std::int32_t length_of(const Array* array) { return array != nullptr ? array->length : 0; }
inline Extent extent_of(const Array* array) { return array != nullptr ? array->extent : Extent{}; }

/// The extent with 0 for unused sizes, which makes a null array and any other without sizes alike.
inline Extent used_sizes(const Array* array) {
  if (array == nullptr) return {};
  const Extent& extent = array->extent;
  if (extent[1] == unused_size) return {array->length, 0, 0};
  return {extent[0], extent[1], extent[2] == unused_size ? 0 : extent[2]};
}

inline std::string_view as_text(const Array* text) {
  if (text == nullptr) return {};
  return {reinterpret_cast<const char*>(text + 1), static_cast<std::size_t>(text->length)};
}

/// Releases what an array with no references left holds, and gives it back to its heap.
void destroy(Array* array);

inline Array* retain(Array* array) {
  if (array != nullptr) ++array->references;
  return array;
}
inline void release(Array* array) {
  if (array != nullptr && --array->references == 0) destroy(array);
}

/// Holds one reference, for code that may throw.
struct ReleaseArray {
  void operator()(Array* array) const { release(array); }
};
using OwnedArray = std::unique_ptr<Array, ReleaseArray>;

/// Retains or releases the `Ref`s among a value's leaves.
void retain(std::span<const Scalar> leaves, const Word* words);
void release(std::span<const Scalar> leaves, const Word* words);

}  // namespace toco
