// Single items of an array that a device has, with no transfer of the rest. The indices are in range.
#pragma once

#include "vm/array.h"

namespace toco::kernels {

/// One leaf of an array that only the device has. A small array is brought to the host whole.
Word read_resident(const Array& array, std::size_t column, std::size_t index);

/// Consumes an array that the device has, and gives one with that item replaced: itself if it can.
/// @throws LimitError, DeviceLost
Array* set_resident(Array* array, std::size_t index, const Word* leaves);

}  // namespace toco::kernels
