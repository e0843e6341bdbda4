#include "vm/residence.h"

#include <set>

#include "vm/heap.h"
#include "vm/watch.h"

namespace toco {
namespace {

/// Calls `visit(offset, size)` for runs of bytes that cover the items. Each transfer has a cost of its own,
/// so a little spare room between the columns goes along.
template <class Visit>
void for_each_run(const Array& array, Visit visit) {
  constexpr std::size_t harmless = std::size_t{64} << 10;
  const Layout& layout = *array.layout;
  const auto length = static_cast<std::size_t>(array.length);
  const auto capacity = static_cast<std::size_t>(array.capacity);
  if (length == 0 || layout.columns.empty()) return;
  if ((capacity - length) * layout.item_bytes <= harmless * layout.columns.size()) {
    visit(0, layout.offsets.back() * capacity + size_of(layout.columns.back()) * length);
    return;
  }
  for (std::size_t c = 0; c < layout.columns.size(); ++c)
    visit(layout.offsets[c] * capacity, size_of(layout.columns[c]) * length);
}

std::byte* data_of(Array& array) { return reinterpret_cast<std::byte*>(&array + 1); }

/// Where the items are is no part of an array's value.
Array& unlocked(const Array& array) { return const_cast<Array&>(array); }

/// `seen` keeps arrays that share their items from costing more than they hold.
void all_to_host(const Array* array, std::set<const Array*>& seen) {
  to_host(array);
  if (array == nullptr || !array->layout->has_refs || array->heap->residents().empty()) return;
  if (array->references > 2 && !seen.insert(array).second) return;
  for (std::size_t c = 0; c < array->layout->columns.size(); ++c) {
    if (array->layout->columns[c] != Scalar::Ref) continue;
    for (const Array* item : array->items<Array*>(c)) all_to_host(item, seen);
  }
}

}  // namespace

void download(const Array& array) {
  const Residents& residents = array.heap->residents();
  for_each_run(array, [&](std::size_t offset, std::size_t size) {
    residents.gpu().download(residents.buffer_of(array), offset, {data_of(unlocked(array)) + offset, size});
  });
  unlocked(array).only_on_device = false;
}

void evict(Array& array) {
  to_host(&array);
  array.heap->residents().remove(array);
}

void to_host(std::span<const Scalar> leaves, const Word* words) {
  std::set<const Array*> seen;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    if (leaves[k] == Scalar::Ref) all_to_host(as_array(words[k]), seen);
  }
}

Gpu::Buffer to_device(Gpu& gpu, const Array* array) {
  if (array == nullptr) return Gpu::Buffer::None;
  Residents& residents = array->heap->residents();
  if (is_on_device(array)) return residents.buffer_of(*array);
  const Gpu::Buffer buffer = residents.add(gpu, unlocked(*array));
  try {
    for_each_run(*array, [&](std::size_t offset, std::size_t size) {
      gpu.upload(buffer, offset, {data_of(unlocked(*array)) + offset, size});
    });
  } catch (...) {
    residents.remove(unlocked(*array));
    throw;
  }
  return buffer;
}

Gpu::Buffer write_on_device(Gpu& gpu, Array* array) {
  if (array == nullptr) return Gpu::Buffer::None;
  Residents& residents = array->heap->residents();
  const Gpu::Buffer buffer = is_on_device(array) ? residents.buffer_of(*array) : residents.add(gpu, *array);
  array->only_on_device = true;
  return buffer;
}

void leave_device(Heap& heap) {
  const Residents& residents = heap.residents();
  while (!residents.empty()) evict(*residents.entries_.back().array);
}

Residents::~Residents() { remove_all(); }

Gpu::Buffer Residents::add(Gpu& gpu, Array& array) {
  if (entries_.size() == entries_.capacity()) entries_.reserve(2 * entries_.size() + 16);
  gpu_ = &gpu;
  Gpu::Buffer buffer{};
  try {
    buffer = gpu.allocate(array.data_bytes());
  } catch (const DeviceFull&) {
    // Arrays that only history still holds may be in the way.
    const std::size_t before = entries_.size();
    array.heap->watches().drop_unused();
    if (entries_.size() == before) throw;
    buffer = gpu.allocate(array.data_bytes());
  }
  entries_.push_back({&array, buffer});
  array.resident = static_cast<std::uint32_t>(entries_.size());
  return buffer;
}

void Residents::remove(Array& array) noexcept {
  Entry& entry = entries_[array.resident - 1];
  gpu_->free(entry.buffer);
  entry = entries_.back();
  entry.array->resident = array.resident;
  entries_.pop_back();
  array.resident = 0;
  array.only_on_device = false;
}

void Residents::remove_all() noexcept {
  while (!empty()) remove(*entries_.back().array);
}

void Residents::drop_copies() noexcept {
  for (std::size_t k = entries_.size(); k-- > 0;) {
    if (is_on_host(entries_[k].array)) remove(*entries_[k].array);
  }
}

}  // namespace toco
