#include "vm/keyframe.h"

#include <algorithm>
#include <bit>

#include "vm/watch.h"

namespace toco {

using KeptArrays = std::vector<std::shared_ptr<const KeptArray>>;

/// Either a whole array, or the chunks in which it differs from a whole copy.
struct KeptArray : Likeness {
  KeptArray(const Array& array, std::size_t& total)
      : layout(array.layout), extent(array.extent), charge(total) {}

  const Layout* layout;
  Extent extent;
  std::shared_ptr<const KeptArray> whole;  ///< Null if this is one.
  std::vector<std::uint32_t> chunks;
  KeyframeMemory::Block block;  ///< The columns that are no `Ref`s; chunk by chunk if it is not whole.
  KeptArrays inner;             ///< The other columns.
  Charge charge;
};

namespace {

/// What the allocator and a shared pointer add to an object, roughly.
constexpr std::size_t overhead = 64;
/// An array is copied whole once more than one in so many of its chunks have changed.
constexpr std::size_t most_dirty = 8;

std::size_t count_chunks(const Array& array) { return (array.length + chunk_items - 1) / chunk_items; }

/// Calls `visit(place in the array, size)` for each run of bytes that `copy` holds, in order.
template <class Visit>
void for_each_run(const KeptArray& copy, Array& array, Visit visit) {
  const auto visit_items = [&](std::size_t first, std::size_t count) {
    for (std::size_t c = 0; c < copy.layout->columns.size(); ++c) {
      const Scalar scalar = copy.layout->columns[c];
      if (scalar != Scalar::Ref) visit(array.column(c) + first * size_of(scalar), count * size_of(scalar));
    }
  };
  if (copy.whole == nullptr) visit_items(0, array.length);
  for (const std::size_t chunk : copy.chunks)
    visit_items(chunk * chunk_items, std::min(chunk_items, array.length - chunk * chunk_items));
}

/// Calls `visit` with a reference to each array that `array` holds.
template <class Visit>
void for_each_inner(Array& array, Visit visit) {
  for (std::size_t c = 0; c < array.layout->columns.size(); ++c) {
    if (array.layout->columns[c] == Scalar::Ref) std::ranges::for_each(array.items<Array*>(c), visit);
  }
}

/// From now on `array` is known to equal `copy`, until it is written to.
void watch_against(Array& array, std::shared_ptr<const KeptArray> copy) {
  Watch& watch = array.heap->watches().watch(array);
  watch.writes_left =
      array.layout->has_refs ? 0 : static_cast<std::int64_t>(count_chunks(array) / most_dirty);
  if (watch.writes_left != 0) watch.dirty.assign((count_chunks(array) + 63) / 64, 0);
  for (const std::size_t chunk : copy->chunks) watch.dirty[chunk / 64] |= std::uint64_t{1} << (chunk % 64);
  copy->original = &array;
  watch.copy = std::move(copy);
}

std::vector<std::uint32_t> list_dirty(const Watch& watch) {
  std::vector<std::uint32_t> chunks;
  for (std::size_t word = 0; word < watch.dirty.size(); ++word) {
    for (std::uint64_t bits = watch.dirty[word]; bits != 0; bits &= bits - 1)
      chunks.push_back(static_cast<std::uint32_t>(word * 64 + std::countr_zero(bits)));
  }
  return chunks;
}

std::shared_ptr<const KeptArray> copy_of(Array* array, KeyframeMemory& memory) {
  if (array == nullptr) return nullptr;
  auto last =
      std::static_pointer_cast<const KeptArray>(array->watch != nullptr ? array->watch->copy : nullptr);
  if (last != nullptr && last->original == array) return last;

  to_host(array);
  auto copy = std::make_shared<KeptArray>(*array, memory.total());
  if (last != nullptr) {
    std::vector<std::uint32_t> dirty = list_dirty(*array->watch);
    if (dirty.size() <= count_chunks(*array) / most_dirty) {
      copy->whole = last->whole != nullptr ? last->whole : last;
      copy->chunks = std::move(dirty);
    }
  }
  std::size_t size = 0;
  for_each_run(*copy, *array, [&](const std::byte* start, std::size_t bytes) {
    __builtin_prefetch(start);
    size += bytes;
  });
  copy->block = memory.take(size);
  std::byte* next = copy->block.bytes.get();
  for_each_run(*copy, *array,
               [&](const std::byte* start, std::size_t bytes) { next = std::copy_n(start, bytes, next); });
  for_each_inner(*array, [&](Array* inner) { copy->inner.push_back(copy_of(inner, memory)); });
  copy->charge.set(sizeof(KeptArray) + overhead + copy->block.size +
                   copy->chunks.capacity() * sizeof(std::uint32_t) +
                   copy->inner.capacity() * sizeof(KeptArrays::value_type));
  watch_against(*array, copy);
  return copy;
}

void write_back(const KeptArray& copy, Array& array) {
  if (copy.whole != nullptr) write_back(*copy.whole, array);
  const std::byte* next = copy.block.bytes.get();
  for_each_run(copy, array, [&](std::byte* start, std::size_t bytes) {
    std::copy_n(next, bytes, start);
    next += bytes;
  });
}

Array* array_of(const std::shared_ptr<const KeptArray>& copy, Heap& heap) {
  if (copy == nullptr) return nullptr;
  if (copy->original != nullptr) return retain(copy->original);
  OwnedArray array(heap.allocate(copy->layout, copy->extent));
  write_back(*copy, *array);
  auto next = copy->inner.begin();
  for_each_inner(*array, [&](Array*& inner) { inner = array_of(*next++, heap); });
  watch_against(*array, copy);
  return array.release();
}

template <class Visit>
void for_each_kept_slot(const ProgramInfo& info, Visit visit) {
  for (const StateSlot& state : info.states) visit(state);
  for (const InputSlot& input : info.inputs) {
    if (!input.event) visit(input);
  }
}

}  // namespace

Keyframe::Keyframe(Machine& machine, KeyframeMemory& memory)
    : program_(machine.program()), tick_(machine.tick()), dt_(machine.dt()), charge_(memory.total()) {
  machine.heap().watches().drop_unused();
  for_each_kept_slot(machine.info(), [&](const Slot& slot) {
    const Word* leaves = machine.read_in_place(slot);
    words_.push_back(leaves != nullptr ? 1 : 0);
    for (std::size_t k = 0; leaves != nullptr && k < slot.type->leaves.size(); ++k) {
      if (slot.type->leaves[k] == Scalar::Ref) {
        arrays_.push_back(copy_of(as_array(leaves[k]), memory));
      } else {
        words_.push_back(leaves[k]);
      }
    }
  });
  words_.shrink_to_fit();
  arrays_.shrink_to_fit();
  charge_.set(sizeof(Keyframe) + overhead + words_.size() * sizeof(Word) +
              arrays_.size() * sizeof(KeptArrays::value_type));
}

void Keyframe::restore(Machine& machine) const {
  if (!machine.is_whole()) machine.reset();
  if (machine.program() != program_ || machine.dt() != dt_) {
    Machine::Loaded loaded = machine.load(program_);
    machine.exchange(loaded);
    Machine::release_all(loaded);
  }
  // Caches stay: they may have taken long to fill.
  const ProgramInfo& info = machine.info();
  for (const Slot& slot : info.inputs) machine.clear(slot);
  for (const Slot& slot : info.outputs) machine.clear(slot);
  for (const Slot& slot : info.states) machine.clear(slot);
  if (info.kernels == nullptr) {
    // What is left is held only by watches, and the code would not notice a device's copy.
    machine.heap().residents().drop_copies();
  }
  machine.given_.clear();
  machine.started_ = false;
  machine.wishes_changed_ = true;
  machine.frame_.tick = tick_;
  machine.frame_.dt = dt_;

  machine.whole_ = false;
  auto word = words_.begin();
  auto array = arrays_.begin();
  for_each_kept_slot(info, [&](const Slot& slot) {
    Word* place = &machine.memory_[slot.offset];
    *place = *word++;
    if (*place == 0) return;
    for (const Scalar leaf : slot.type->leaves)
      *++place = leaf == Scalar::Ref ? to_word(array_of(*array++, machine.heap())) : *word++;
  });
  machine.whole_ = true;
  machine.heap().watches().drop_unused();
}

}  // namespace toco
