// Where an array's items are: in its own columns, on a device, or both.
//
// The header, with the length and sizes, is always good. Only arrays without `Ref`s go to a device, where
// their columns lie as they do here. Those functions that take a pointer take null, the empty array.
// Those that move items throw `DeviceLost`.
#pragma once

#include <vector>

#include "vm/array.h"
#include "vm/gpu.h"

namespace toco {

/// Whether the device, or the host, has the items as they now are.
inline bool is_on_device(const Array* array) { return array != nullptr && array->resident != 0; }
inline bool is_on_host(const Array* array) { return array == nullptr || !array->only_on_device; }

/// The slow paths of `to_host` and `leave_device`.
void download(const Array& array);
void evict(Array& array);

/// Makes the array's own columns good. Whatever reads them, in an array that may be on a device, calls this.
inline void to_host(const Array* array) {
  if (!is_on_host(array)) [[unlikely]]
    download(*array);
}
/// Does so for every array in a value, however deep.
void to_host(std::span<const Scalar> leaves, const Word* words);

/// Makes the array's own columns the only ones, as they must be before they are changed. `claim` calls this.
inline void leave_device(Array& array) {
  if (array.resident != 0) [[unlikely]]
    evict(array);
}

/// The buffer with the array's items, which are uploaded unless the device has them. The host keeps its own.
/// Changing the array on the host, or destroying it, frees the buffer. Null gives `None`.
/// @throws DeviceFull
Gpu::Buffer to_device(Gpu& gpu, const Array* array);

/// A buffer for a kernel to fill or update: the array's own, with its items if it has one. From then on only
/// the device has the items. The array must have one reference, which `claim_for_device` tells.
/// @throws DeviceFull
Gpu::Buffer write_on_device(Gpu& gpu, Array* array);

/// The arrays of one heap that have a buffer. They are all on one device. Destroying it frees the buffers.
class Residents {
 public:
  Residents() = default;
  ~Residents();
  Residents(const Residents&) = delete;
  Residents& operator=(const Residents&) = delete;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Gpu& gpu() const { return *gpu_; }
  [[nodiscard]] Gpu::Buffer buffer_of(const Array& array) const {
    return entries_[array.resident - 1].buffer;
  }

  /// Gives an array a buffer, which is uninitialised.
  /// @throws DeviceFull
  Gpu::Buffer add(Gpu& gpu, Array& array);
  /// Frees an array's buffer. If only that had the items, they are lost.
  void remove(Array& array) noexcept;
  void remove_all() noexcept;
  /// Frees the buffers of the arrays that the host has too.
  void drop_copies() noexcept;

 private:
  struct Entry {
    Array* array;
    Gpu::Buffer buffer;
  };

  friend void leave_device(Heap& heap);

  Gpu* gpu_ = nullptr;
  std::vector<Entry> entries_;  ///< An array's is at `resident - 1`.
};

/// Brings all of a heap's arrays to the host, and frees their buffers.
void leave_device(Heap& heap);

}  // namespace toco
