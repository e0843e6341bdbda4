#include "vm/kernels/items.h"

#include <algorithm>

#include "vm/array_ops.h"
#include "vm/heap.h"
#include "vm/residence.h"
#include "vm/watch.h"

namespace toco::kernels {
namespace {

/// So few bytes cross as quickly as one.
constexpr std::size_t small_bytes = std::size_t{64} << 10;

std::size_t offset_of(const Array& array, std::size_t column, std::size_t index) {
  return array.layout->offsets[column] * array.capacity + index * size_of(array.layout->columns[column]);
}

bool is_worth_leaving(const Array* array) { return !is_on_host(array) && array->data_bytes() > small_bytes; }

/// A new array that only the device of `model` has, or null if there is no room.
OwnedArray allocate_beside(const Array& model, Extent extent) {
  OwnedArray array(model.heap->allocate(model.layout, extent));
  try {
    write_on_device(model.heap->residents().gpu(), array.get());
  } catch (const DeviceFull&) {
    array.reset();
  }
  return array;
}

/// Consumes an array, and gives an equal one that nothing else refers to, without bringing it to the host.
Array* make_unique_resident(Array* array) {
  if (claim_for_device(*array)) return array;
  OwnedArray copy = is_on_host(array) ? nullptr : allocate_beside(*array, array->extent);
  if (copy == nullptr) return make_unique(array);
  copy_to_device(*copy, 0, *array, 0, array->length);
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

Array* concat_anywhere(std::span<Array* const> parts) {
  const auto large = std::ranges::find_if(parts, is_worth_leaving);
  if (large == parts.end()) return concat(parts);
  std::int64_t length = 0;
  for (const Array* part : parts) length += length_of(part);
  if (length > max_array_items) return concat(parts);
  if (length == (*large)->length) {
    retain(*large);
    release(parts[0]);
    return *large;
  }
  OwnedArray joined = allocate_beside(**large, extent_1d(static_cast<std::int32_t>(length)));
  if (joined == nullptr) return concat(parts);
  std::size_t at = 0;
  for (const Array* part : parts) {
    if (length_of(part) != 0) copy_to_device(*joined, at, *part, 0, part->length);
    at += length_of(part);
  }
  release(parts[0]);
  return joined.release();
}

Array* slice_anywhere(Array* array, std::int32_t from, std::int32_t to) {
  from = std::max(from, 0);
  to = std::min(to, length_of(array));
  if (!is_worth_leaving(array) || from >= to || to - from == array->length) return slice(array, from, to);
  OwnedArray part = allocate_beside(*array, extent_1d(to - from));
  if (part == nullptr) return slice(array, from, to);
  copy_to_device(*part, 0, *array, from, to - from);
  return part.release();
}

void copy_to_device(const Array& to, std::size_t at, const Array& from, std::size_t first,
                    std::size_t count) {
  const Residents& residents = to.heap->residents();
  for (std::size_t column = 0; column < to.layout->columns.size(); ++column) {
    const std::size_t size = size_of(to.layout->columns[column]);
    if (is_on_device(&from)) {
      residents.gpu().copy(residents.buffer_of(from), offset_of(from, column, first), residents.buffer_of(to),
                           offset_of(to, column, at), count * size);
    } else {
      residents.gpu().upload(residents.buffer_of(to), offset_of(to, column, at),
                             {from.column(column) + first * size, count * size});
    }
  }
}

}  // namespace toco::kernels
