#include "vm/array_ops.h"

#include <algorithm>
#include <cstring>

#include "vm/error.h"
#include "vm/heap.h"
#include "vm/watch.h"

namespace toco {
namespace {

void set_length(Array& array, std::int64_t length) {
  array.length = static_cast<std::int32_t>(length);
  array.extent[0] = array.length;
}

/// Copies `count` items into room that holds no references yet, without counting those that it copies.
void copy_bits(Array& to, std::size_t at, const Array& from, std::size_t first, std::size_t count) {
  to_host(&from);
  const std::vector<Scalar>& columns = from.layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const std::size_t size = size_of(columns[c]);
    std::memcpy(to.column(c) + at * size, from.column(c) + first * size, count * size);
  }
}

void copy_items(Array& to, std::size_t at, const Array& from, std::size_t first, std::size_t count) {
  copy_bits(to, at, from, first, count);
  if (!from.layout->has_refs) return;
  const std::vector<Scalar>& columns = from.layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c] != Scalar::Ref) continue;
    for (Array* item : from.items<Array*>(c).subspan(first, count)) retain(item);
  }
}

void append(Array& to, const Array* from) {
  if (length_of(from) == 0) return;
  copy_items(to, to.length, *from, 0, from->length);
  set_length(to, to.length + from->length);
}

Array* empty_like(const Array& model, std::int64_t capacity) {
  return model.heap->allocate(model.layout, extent_1d(0), capacity);
}

/// Consumes `array`, and gives its items in a new block.
Array* relocate(Array* array, std::int64_t capacity) {
  Array* moved = empty_like(*array, std::max<std::int64_t>(capacity, array->length));
  moved->length = array->length;
  moved->extent = array->extent;
  if (array->references == 1) {
    copy_bits(*moved, 0, *array, 0, array->length);
    array->length = 0;  // Its references have moved.
  } else {
    copy_items(*moved, 0, *array, 0, array->length);
  }
  release(array);
  return moved;
}

/// What joining some arrays comes to.
struct Survey {
  std::int64_t items = 0;
  Array* longest = nullptr;
};

Survey survey(std::span<Array* const> parts) {
  Survey found;
  for (Array* part : parts) {
    found.items += length_of(part);
    if (length_of(part) > length_of(found.longest)) found.longest = part;
  }
  return found;
}

Array* join(std::span<Array* const> parts, const Survey& whole) {
  if (whole.items == length_of(whole.longest)) return retain(whole.longest);
  Array* joined = empty_like(*whole.longest, whole.items);
  for (const Array* part : parts) append(*joined, part);
  return joined;
}

bool equal_columns(const Array& a, const Array& b, std::size_t c) {
  const Scalar scalar = a.layout->columns[c];
  if (scalar == Scalar::F32) return std::ranges::equal(a.items<float>(c), b.items<float>(c));
  if (scalar == Scalar::F64) return std::ranges::equal(a.items<double>(c), b.items<double>(c));
  if (scalar == Scalar::Ref) return std::ranges::equal(a.items<Array*>(c), b.items<Array*>(c), equal);
  return &a == &b || std::memcmp(a.column(c), b.column(c), a.length * size_of(scalar)) == 0;
}

}  // namespace

Array* make_unique(Array* array) { return array == nullptr || claim(*array) ? array : relocate(array, 0); }

Array* reserve(Array* array, std::int64_t capacity) {
  // A block may have room for more items than an array may hold.
  if (array == nullptr || (claim(*array) && capacity <= std::min(array->capacity, max_array_items)))
    return array;
  const std::int64_t roomy = std::min(std::int64_t{array->length} * 2, max_array_items);
  if (array->references == 1 && roomy > capacity) {
    try {
      return relocate(array, roomy);
    } catch (const LimitError&) {
      // Spare room is no reason to end a run.
    }
  }
  return relocate(array, capacity);
}

Array* shrink(Array* array) {
  constexpr std::size_t harmless = 256;
  if (array == nullptr || array->references > 1 || array->block_bytes() <= harmless) return array;
  return array->length >= array->capacity / 4 ? array : relocate(array, 0);
}

Array* concat(std::span<Array* const> parts) {
  if (parts.empty()) return nullptr;
  const Survey whole = survey(parts);
  if (length_of(parts[0]) == 0 || !claim(*parts[0])) {
    Array* joined = join(parts, whole);
    release(parts[0]);
    return joined;
  }
  Array* joined = reserve(parts[0], whole.items);
  for (const Array* part : parts.subspan(1)) append(*joined, part);
  return joined;
}

Array* slice(Array* array, std::int64_t from, std::int64_t to) {
  from = std::max<std::int64_t>(from, 0);
  to = std::min<std::int64_t>(to, length_of(array));
  if (from >= to) return nullptr;
  if (to - from == array->length) return retain(array);
  Array* part = empty_like(*array, to - from);
  copy_items(*part, 0, *array, from, to - from);
  set_length(*part, to - from);
  return part;
}

Array* flatten(const Array* arrays) {
  if (arrays == nullptr) return nullptr;
  const std::span<Array* const> parts = arrays->items<Array*>(0);
  return join(parts, survey(parts));
}

bool equal(const Array* a, const Array* b) {
  if (used_sizes(a) != used_sizes(b)) return false;
  if (length_of(a) == 0) return true;
  to_host(a);
  to_host(b);
  for (std::size_t c = 0; c < a->layout->columns.size(); ++c) {
    if (!equal_columns(*a, *b, c)) return false;
  }
  return true;
}

std::int32_t compare_texts(const Array* a, const Array* b) { return as_text(a).compare(as_text(b)); }

}  // namespace toco
