#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "vm/array.h"

namespace toco {

class Residents;
class Watches;

constexpr std::size_t default_memory_limit = std::size_t{4} << 30;

/// Owns one machine's arrays; destroying it frees them all, whatever their counts. Freed blocks are kept
/// for reuse, so a steady tick never calls `malloc`. For one thread at a time.
class Heap {
 public:
  explicit Heap(std::size_t limit = default_memory_limit);
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  /// The layout with these columns. It lives as long as the heap.
  const Layout* layout(std::span<const Scalar> columns);
  const Layout* layout(Scalar column) { return layout(std::span(&column, 1)); }

  /// A new array with one reference and room for at least `capacity` items. No used size is negative.
  /// Its `Ref` columns are null up to its length; other columns are uninitialised. Never null.
  /// @throws LimitError past the memory limit or `max_array_items`, before any memory is touched.
  Array* allocate(const Layout* layout, Extent extent, std::int64_t capacity = 0);

  Array* text(std::string_view bytes);

  /// The arrays that history watches.
  Watches& watches();
  /// The arrays that a device has. That device must outlive them.
  Residents& residents();

  /// Frees every array, whatever its count. Layouts stay.
  void clear();

  /// The bytes that its arrays may take in all.
  [[nodiscard]] std::size_t limit() const;
  /// Bytes of the arrays that are alive.
  [[nodiscard]] std::size_t live_bytes() const;
  /// How often the heap has asked the system for memory.
  [[nodiscard]] std::size_t system_allocations() const;

 private:
  friend void destroy(Array* array);
  struct Pools;
  std::unique_ptr<Pools> pools_;
};

/// Uninitialised working memory for `count` four- or eight-byte integers, which goes back to the heap.
template <class T>
class Scratch {
 public:
  Scratch(Heap& heap, std::size_t count)
      : array_(heap.allocate(heap.layout(sizeof(T) == 4 ? Scalar::U32 : Scalar::U64), extent_1d(0),
                             static_cast<std::int64_t>(count))),
        items_(reinterpret_cast<T*>(array_->column(0)), count) {}

  [[nodiscard]] std::span<T> items() const { return items_; }

 private:
  OwnedArray array_;
  std::span<T> items_;
};

}  // namespace toco
