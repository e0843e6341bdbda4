// Parts of an array that a device has, with no transfer of the rest. Indices of single items are in range.
#pragma once

#include "vm/array.h"

namespace toco::kernels {

/// One leaf of an array that only the device has. A small array is brought to the host whole.
Word read_resident(const Array& array, std::size_t column, std::size_t index);

/// Consumes an array that the device has, and gives one with that item replaced: itself if it can.
/// @throws LimitError, DeviceLost
Array* set_resident(Array* array, std::size_t index, const Word* leaves);

/// `concat` and `slice` of array_ops.h. They work on the device if a large array is only there.
Array* concat_anywhere(std::span<Array* const> parts);
Array* slice_anywhere(Array* array, std::int32_t from, std::int32_t to);

/// Copies items, from wherever they are, into an array of the same layout that only the device has.
void copy_to_device(const Array& to, std::size_t at, const Array& from, std::size_t first, std::size_t count);

}  // namespace toco::kernels
