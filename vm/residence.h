// Where an array's items are: in its own columns, on a device, or both.
//
// The header, with the length and sizes, is always good. Only arrays without `Ref`s go to a device, where
// their columns lie as they do here. All these functions take null, the empty array.
#pragma once

#include "vm/array.h"
#include "vm/gpu.h"

namespace toco {

/// Whether the device, or the host, has the items as they now are.
bool is_on_device(const Array* array);
bool is_on_host(const Array* array);

/// Makes the array's own columns good. Whatever reads them, in an array that may be on a device, calls this.
void to_host(const Array* array);
/// Does so for every array in a value, however deep.
void to_host(std::span<const Scalar> leaves, const Word* words);

/// The buffer with the array's items, which are uploaded unless the device has them. The host keeps its own.
/// Changing the array on the host, or destroying it, frees the buffer.
/// @throws DeviceFull
Gpu::Buffer to_device(Gpu& gpu, const Array* array);

/// A buffer for a kernel to fill or update: the array's own, with its items if it has one. From then on only
/// the device has the items. The array must have one reference.
/// @throws DeviceFull
Gpu::Buffer write_on_device(Gpu& gpu, Array* array);

}  // namespace toco
