#include "vm/kernels/items.h"

#include "vm/array_ops.h"
#include "vm/heap.h"
#include "vm/kernels/launch.h"
#include "vm/residence.h"
#include "vm/watch.h"

namespace toco::kernels {
namespace {

/// So few bytes cross as quickly as one.
constexpr std::size_t small_bytes = std::size_t{64} << 10;

std::size_t offset_of(const Array& array, std::size_t column, std::size_t index) {
  return array.layout->offsets[column] * array.capacity + index * size_of(array.layout->columns[column]);
}

/// Consumes an array, and gives an equal one that nothing else refers to, without bringing it to the host.
Array* make_unique_resident(Array* array) {
  if (claim_for_device(*array)) return array;
  if (is_on_host(array)) return make_unique(array);
  OwnedArray copy(array->heap->allocate(array->layout, array->extent));
  try {
    copy_on_device(array->heap->residents().gpu(), *array, *copy);
  } catch (const DeviceFull&) {
    return make_unique(array);
  }
  release(array);
  return copy.release();
}

}  // namespace

Word read_resident(const Array& array, std::size_t column, std::size_t index) {
  if (array.data_bytes() <= small_bytes) {
    to_host(&array);
    return array.get(column, index);
  }
  const Residents& residents = array.heap->residents();
  Word leaf = 0;
  residents.gpu().download(
      residents.buffer_of(array), offset_of(array, column, index),
      std::as_writable_bytes(std::span(&leaf, 1)).first(size_of(array.layout->columns[column])));
  return leaf;
}

Array* set_resident(Array* array, std::size_t index, const Word* leaves) {
  array = make_unique_resident(array);
  const Residents& residents = array->heap->residents();
  const std::vector<Scalar>& columns = array->layout->columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (is_on_host(array)) array->put(column, index, leaves[column]);
    if (!is_on_device(array)) continue;
    residents.gpu().upload(residents.buffer_of(*array), offset_of(*array, column, index),
                           std::as_bytes(std::span(&leaves[column], 1)).first(size_of(columns[column])));
  }
  return array;
}

}  // namespace toco::kernels
