#include "embed/c_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "vm/error.h"
#include "vm/heap.h"

namespace toco::embed {
namespace {

template <class T>
T read_at(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void write_at(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

/// Some items of one type, on both sides. A slot's words serve as the columns of a single item.
template <class OurByte, class HostByte>
struct Run {
  OurByte* columns = nullptr;
  const Array* array = nullptr;  ///< Null for a slot.
  std::size_t leaf = 0;
  std::size_t first = 0;
  std::size_t count = 1;
  HostByte* host = nullptr;  ///< The first of them, in C.
  std::size_t stride = 0;

  /// Where their first leaf is for item `k`, which takes `size` bytes.
  [[nodiscard]] OurByte* ours(std::size_t k, std::size_t size) const {
    const std::size_t column =
        array != nullptr ? array->layout->offsets[leaf] * array->capacity : leaf * sizeof(Word);
    return columns + column + (first + k) * size;
  }
  [[nodiscard]] HostByte* theirs(std::size_t k) const { return host + k * stride; }
  /// Their field or payload of that index.
  [[nodiscard]] Run part(const Shape& shape, std::size_t index) const {
    Run inner = *this;
    inner.leaf += shape.type->fields[index].first_leaf;
    inner.host += shape.members[index].offset;
    return inner;
  }
  [[nodiscard]] Run only(std::size_t k) const { return {columns, array, leaf, first + k, 1, theirs(k), 0}; }
};
using Incoming = Run<std::byte, const std::byte>;
using Outgoing = Run<const std::byte, std::byte>;

template <class T>
void copy_every(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
                std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) write_at(to + k * to_stride, read_at<T>(from + k * from_stride));
}

auto copier(std::size_t size) {
  return size == 1 ? copy_every<std::uint8_t> : size == 4 ? copy_every<std::uint32_t> : copy_every<Word>;
}

/// A faulty input. Its path grows outward as it is rethrown.
struct Fault {
  std::string cause;
  std::size_t item = 0;  ///< In the innermost array that has not yet added itself to the path.
  std::string path;
};

void take_in(const Shape& shape, const Incoming& run, Heap& heap);

void take_part_in(const Shape& shape, std::size_t index, const Incoming& run, Heap& heap) {
  try {
    take_in(*shape.members[index].shape, run.part(shape, index), heap);
  } catch (Fault& fault) {
    fault.path.insert(0, "." + shape.type->fields[index].name);
    throw;
  }
}

void take_enum_in(const Shape& shape, const Incoming& one, Heap& heap) {
  const auto number = read_at<std::int32_t>(one.host);
  if (number < 0 || std::cmp_greater_equal(number, shape.members.size())) {
    throw Fault{fmt::format("has the case {}, but those of {} are 0 to {}", number, shape.type->name,
                            shape.members.size() - 1),
                one.first};
  }
  write_at(one.ours(0, sizeof number), number);
  if (shape.members[number].shape != nullptr) take_part_in(shape, number, one, heap);
}

Array* take_array_in(const Shape& shape, const Incoming& one, Heap& heap) {
  const auto* items = read_at<const std::byte*>(one.host);
  Extent extent = extent_1d(0);
  const int rank = std::max(shape.type->rank, 1);
  for (int axis = 0; axis < rank; ++axis) {
    const auto size = read_at<std::size_t>(one.host + sizeof items + axis * sizeof(std::size_t));
    if (size > max_array_items)
      throw Fault{fmt::format("has a size of {}, past the limit of {}", size, max_array_items), one.first};
    extent[axis] = static_cast<std::int32_t>(size);
  }
  const auto empty_axes = std::ranges::count(extent, 0);
  if (empty_axes == rank) return nullptr;
  if (items == nullptr && empty_axes == 0) throw Fault{"is not empty, but its pointer is NULL", one.first};
  if (shape.item == nullptr)
    return heap.text({reinterpret_cast<const char*>(items), static_cast<std::size_t>(extent[0])});

  const Shape& item = *shape.item;
  OwnedArray array(heap.allocate(heap.layout(item.type->leaves), extent));
  auto* columns = reinterpret_cast<std::byte*>(array.get() + 1);
  if (!item.type->is_scalar()) std::memset(columns, 0, array->data_bytes());  // For the cases not chosen.
  try {
    if (array->length != 0)
      take_in(item, {columns, array.get(), 0, 0, static_cast<std::size_t>(array->length), items, item.size},
              heap);
  } catch (Fault& fault) {
    fault.path.insert(0, fmt::format("[{}]", std::exchange(fault.item, one.first)));
    throw;
  }
  return array.release();
}

void take_in(const Shape& shape, const Incoming& run, Heap& heap) {
  const Type& type = *shape.type;
  if (type.leaves.empty()) return;
  if (type.kind == TypeKind::Bool) {
    // A host in another language may have any byte for true.
    for (std::size_t k = 0; k < run.count; ++k) write_at(run.ours(k, 1), *run.theirs(k) != std::byte{0});
  } else if (type.is_scalar()) {
    copier(shape.size)(run.ours(0, shape.size), shape.size, run.host, run.stride, run.count);
  } else if (type.kind == TypeKind::Record) {
    for (std::size_t index = 0; index < type.fields.size(); ++index) take_part_in(shape, index, run, heap);
  } else if (type.kind == TypeKind::Enum) {
    for (std::size_t k = 0; k < run.count; ++k) take_enum_in(shape, run.only(k), heap);
  } else {
    for (std::size_t k = 0; k < run.count; ++k)
      write_at(run.ours(k, sizeof(Word)), take_array_in(shape, run.only(k), heap));
  }
}

void give_out(const Shape& shape, const Outgoing& run, Arena& arena);

const void* give_items_out(const Shape& shape, const Array* array, Arena& arena) {
  const auto count = static_cast<std::size_t>(length_of(array));
  if (count == 0) return shape.item == nullptr ? "" : nullptr;
  const auto* columns = reinterpret_cast<const std::byte*>(array + 1);
  if (shape.item == nullptr) return std::memcpy(arena.take(count + 1, 1), columns, count);
  if (shape.item->type->is_scalar()) return columns;
  std::byte* items = arena.take(count, shape.item->size);
  give_out(*shape.item, {columns, array, 0, 0, count, items, shape.item->size}, arena);
  return items;
}

void give_out(const Shape& shape, const Outgoing& run, Arena& arena) {
  const Type& type = *shape.type;
  if (type.leaves.empty()) return;
  if (type.is_scalar()) {
    copier(shape.size)(run.host, run.stride, run.ours(0, shape.size), shape.size, run.count);
  } else if (type.kind == TypeKind::Record) {
    for (std::size_t index = 0; index < type.fields.size(); ++index)
      give_out(*shape.members[index].shape, run.part(shape, index), arena);
  } else if (type.kind == TypeKind::Enum) {
    for (std::size_t k = 0; k < run.count; ++k) {
      const auto number = read_at<std::int32_t>(run.ours(k, sizeof(std::int32_t)));
      write_at(run.theirs(k), number);
      if (const Shape* payload = shape.members.at(number).shape)
        give_out(*payload, run.only(k).part(shape, number), arena);
    }
  } else {
    for (std::size_t k = 0; k < run.count; ++k) {
      const Array* array = as_array(read_at<Word>(run.ours(k, sizeof(Word))));
      write_at(run.theirs(k), give_items_out(shape, array, arena));
      const Extent sizes = used_sizes(array);
      for (int axis = 0; axis < std::max(type.rank, 1); ++axis)
        write_at<std::size_t>(run.theirs(k) + sizeof(void*) + axis * sizeof(std::size_t), sizes[axis]);
    }
  }
}

}  // namespace

std::byte* Arena::take(std::size_t count, std::size_t item_size) {
  constexpr std::size_t least_chunk = 4096;
  std::size_t size = 0;
  if (__builtin_mul_overflow(count, item_size, &size) || size > limit_ - std::min(taken_, limit_))
    throw LimitError("as C structs, the outputs are past the memory limit; raise it with --memory-limit");
  size = (size + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word);
  if (size > chunk_size_ - chunk_used_) {
    const std::size_t grown = std::max({size, 2 * chunk_size_, least_chunk});
    chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(grown));
    chunk_size_ = grown;
    chunk_used_ = 0;
  }
  taken_ += size;
  std::byte* room = chunks_.back().get() + std::exchange(chunk_used_, chunk_used_ + size);
  std::memset(room, 0, size);
  return room;
}

void Arena::clear() {
  if (chunks_.size() > 1) chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  taken_ = chunk_used_ = 0;
}

void from_c(const Shape& shape, const std::byte* from, Heap& heap, Word* leaves, std::string_view name) {
  try {
    take_in(shape, {.columns = reinterpret_cast<std::byte*>(leaves), .host = from}, heap);
  } catch (const Fault& fault) {
    throw Error(fmt::format("the input `{}{}` {}", name, fault.path, fault.cause));
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("in the input `{}`: {}", name, error.what()));
  }
}

void to_c(const Shape& shape, const Word* leaves, Arena& arena, std::byte* to) {
  give_out(shape, {.columns = reinterpret_cast<const std::byte*>(leaves), .host = to}, arena);
}

}  // namespace toco::embed
