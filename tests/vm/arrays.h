// Making and reading arrays in tests.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/heap.h"

namespace toco {

/// An array of one column. It takes over any references among `items`.
template <class T>
Array* make_array(Heap& heap, Scalar scalar, const std::vector<T>& items) {
  Array* array = heap.allocate(heap.layout(scalar), extent_1d(static_cast<std::int32_t>(items.size())));
  std::ranges::copy(items, array->items<T>(0).begin());
  return array;
}

inline Array* make_ints(Heap& heap, const std::vector<std::int32_t>& items) {
  return make_array(heap, Scalar::I32, items);
}

inline std::vector<std::int32_t> ints_of(const Array* array, std::size_t column = 0) {
  if (array == nullptr) return {};
  const std::span<const std::int32_t> items = array->items<std::int32_t>(column);
  return {items.begin(), items.end()};
}

}  // namespace toco
