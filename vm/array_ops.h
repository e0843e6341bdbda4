// Whole-array operations, shared by the interpreter and by generated code.
// Arguments are borrowed unless a comment says that they are consumed. Results are owned by the caller, may
// be null when empty, and may be an argument with one more reference. Those that allocate throw LimitError.
#pragma once

#include <cstdint>
#include <span>

#include "vm/array.h"

namespace toco {

/// Consumes `array`, and gives an equal one that nothing else refers to: itself if it can, or else a copy.
Array* make_unique(Array* array);

/// Consumes a one-dimensional array, and gives an equal one that nothing else refers to, with room for
/// `capacity` items. It grows by a constant factor, so that appending takes constant time on average.
/// Null has no layout, and stays null.
Array* reserve(Array* array, std::int64_t capacity);

/// Consumes a one-dimensional array, and gives an equal one that does not waste most of its room.
Array* shrink(Array* array);

/// `parts[0] ++ parts[1] ++ ...`. Consumes `parts[0]`, and appends in place if nothing else refers to it.
/// Other parts may be that same array only if they hold a reference of their own.
Array* concat(std::span<Array* const> parts);

/// Items `[from, to)`, with both bounds clamped.
Array* slice(Array* array, std::int64_t from, std::int64_t to);

/// Joins an array of arrays.
Array* flatten(const Array* arrays);

/// `items` in stable, ascending order of `keys`, which has the same length and one column: a number or a
/// text. -0 equals 0 and NaN goes last.
Array* sort_by(Array* items, const Array* keys);

/// For each of `keys`, the index of the equal key in `old_keys`, or -1, as an `I32` column. The n-th of
/// several equal keys matches the n-th old one. Keys have any layout; here NaN equals NaN, and -0 equals 0.
Array* match_keys(const Array* old_keys, const Array* keys);

/// The language's `==`: sizes and items, with NaN unequal to itself. Null equals every array whose used
/// sizes are all 0.
bool equal(const Array* a, const Array* b);

/// Orders texts bytewise: negative, zero or positive.
std::int32_t compare_texts(const Array* a, const Array* b);

}  // namespace toco
