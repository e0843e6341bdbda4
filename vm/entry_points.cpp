#include "vm/entry_points.h"

#include <algorithm>
#include <string>

#include "vm/array_ops.h"
#include "vm/format.h"
#include "vm/heap.h"
#include "vm/kernels/items.h"
#include "vm/kernels/offload.h"
#include "vm/residence.h"
#include "vm/values/native.h"
#include "vm/watch.h"

namespace toco {
namespace {

/// The array, with all that it holds on the host.
const Array* whole(const Array* array) {
  if (array != nullptr && !array->heap->residents().empty())
    to_host(std::array{Scalar::Ref}, std::array{to_word(array)}.data());
  return array;
}

}  // namespace

extern "C" {

Array* toco_data(Frame* frame, std::size_t cache_offset, const Layout* layout, std::int32_t length,
                 const char* bytes) {
  Word* slot = frame->memory + cache_offset;
  if (slot[0] != 0) return as_array(slot[1]);
  Array* array = frame->heap->allocate(layout, extent_1d(length));
  const auto count = static_cast<std::size_t>(length);
  for (std::size_t k = 0; k < layout->columns.size(); ++k) {
    std::memcpy(array->column(k), bytes + layout->offsets[k] * count, size_of(layout->columns[k]) * count);
  }
  slot[0] = 1;
  slot[1] = to_word(array);
  return array;
}

Array* toco_literal(Frame* frame, const Layout* layout, const Word* items, std::int32_t count) {
  const std::size_t stride = 1 + layout->columns.size();
  const std::span words(items, stride * static_cast<std::size_t>(count));
  std::int32_t length = 0;
  for (std::size_t at = 0; at < words.size(); at += stride) length += words[at] != 0 ? 1 : 0;
  if (length == 0) return nullptr;
  Array* array = frame->heap->allocate(layout, extent_1d(length));
  for (std::size_t at = 0, index = 0; at < words.size(); at += stride) {
    if (words[at] == 0) continue;
    for (std::size_t k = 0; k + 1 < stride; ++k) array->put(k, index, words[at + 1 + k]);
    if (layout->has_refs) retain(layout->columns, &words[at + 1]);
    ++index;
  }
  return array;
}

Array* toco_format(Frame* frame, std::size_t type, std::int32_t decimals, const Word* leaves) {
  thread_local std::string text;  // Keeps its room from call to call.
  text.clear();
  if (!frame->heap->residents().empty()) to_host(frame->info->text_types[type]->leaves, leaves);
  append_text(text, *frame->info->text_types[type], leaves, decimals);
  return frame->heap->text(text);
}

Array* toco_native(Frame* frame, std::uint64_t code, const Word* leaves) {
  return values::call_native(*frame, code, leaves);
}

Array* toco_allocate(Frame* frame, const Layout* layout, std::int32_t width, std::int32_t height,
                     std::int32_t depth, Array* spare) {
  const Extent extent{width, height, depth};
  if (spare != nullptr && spare->extent == extent && claim(*spare)) return retain(spare);
  return frame->heap->allocate(layout, extent);
}

Array* toco_collect(Frame* frame, const Layout* layout, std::int32_t count, Task task, void* environment) {
  constexpr std::int64_t batch = 1 << 20;  // So that a rare match among many indices needs little room.
  constexpr std::int64_t widest_vector = 16;
  if (count == 0) return nullptr;
  const std::int32_t site = frame->site;
  Array*& array = *static_cast<Array**>(environment);
  array = frame->heap->allocate(layout, extent_1d(0), std::min<std::int64_t>(count, batch) + widest_vector);
  for (std::int64_t from = 0; from < count && !obey_cancel(*frame); from += batch) {
    const std::int64_t to = std::min<std::int64_t>(count, from + batch);
    array = reserve(array, array->length + to - from + widest_vector);
    task(environment, from, to);
    array->extent[0] = array->length;
    frame->site = site;
  }
  return shrink(array);
}

void toco_retain(Array* array) { retain(array); }
void toco_release(Array* array) { release(array); }
Array* toco_claim_item(Array* array, std::int32_t index) {
  return claim_item(*array, index) ? array : make_unique(array);
}
Array* toco_concat(Array* const* parts, std::size_t count) { return concat({parts, count}); }
Array* toco_slice(Array* array, std::int32_t from, std::int32_t to) { return slice(array, from, to); }
Array* toco_flatten(const Array* arrays) { return flatten(arrays); }
Array* toco_sort(Array* items, const Array* keys) {
  to_host(items);
  return sort_by(items, whole(keys));
}
Array* toco_match_keys(const Array* old_keys, const Array* keys) {
  return match_keys(whole(old_keys), whole(keys));
}
std::int32_t toco_arrays_equal(const Array* a, const Array* b) { return equal(a, b) ? 1 : 0; }
std::int32_t toco_compare_texts(const Array* a, const Array* b) {
  to_host(a);
  to_host(b);
  return compare_texts(a, b);
}
void toco_share(Frame* frame, Task task, void* environment, std::int64_t pieces, std::int64_t piece_cost) {
  frame->workers->run(task, environment, pieces, piece_cost);
}
std::int32_t toco_offload(Frame* frame, const kernels::Description* kernel, const Word* operands,
                          Word* results) {
  return kernels::offload(*frame, *kernel, operands, results);
}
Array* toco_concat_anywhere(Array* const* parts, std::size_t count) {
  return kernels::concat_anywhere({parts, count});
}
Array* toco_slice_anywhere(Array* array, std::int32_t from, std::int32_t to) {
  return kernels::slice_anywhere(array, from, to);
}
void toco_download(const Array* array) { download(*array); }
Word toco_read_resident(const Array* array, std::int32_t column, std::int32_t index) {
  return kernels::read_resident(*array, column, index);
}
Array* toco_set_resident(Array* array, std::int32_t index, const Word* leaves) {
  return kernels::set_resident(array, index, leaves);
}

}  // extern "C"

std::span<const EntryPoint> entry_points() {
  const auto entry = [](std::string_view name, auto* function) {
    return EntryPoint{name, reinterpret_cast<void*>(function)};
  };
  static const EntryPoint all[] = {
      entry("toco_data", toco_data),
      entry("toco_literal", toco_literal),
      entry("toco_format", toco_format),
      entry("toco_native", toco_native),
      entry("toco_allocate", toco_allocate),
      entry("toco_collect", toco_collect),
      entry("toco_retain", toco_retain),
      entry("toco_release", toco_release),
      entry("toco_claim_item", toco_claim_item),
      entry("toco_concat", toco_concat),
      entry("toco_slice", toco_slice),
      entry("toco_flatten", toco_flatten),
      entry("toco_sort", toco_sort),
      entry("toco_match_keys", toco_match_keys),
      entry("toco_arrays_equal", toco_arrays_equal),
      entry("toco_compare_texts", toco_compare_texts),
      entry("toco_share", toco_share),
      entry("toco_offload", toco_offload),
      entry("toco_concat_anywhere", toco_concat_anywhere),
      entry("toco_slice_anywhere", toco_slice_anywhere),
      entry("toco_download", toco_download),
      entry("toco_read_resident", toco_read_resident),
      entry("toco_set_resident", toco_set_resident),
  };
  return all;
}

}  // namespace toco
