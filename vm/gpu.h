// A compute device, as programs see it. The runtime implements it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "vm/error.h"

namespace toco {

/// The device is lost, and all that was on it.
class DeviceLost : public DeviceFailure {
 public:
  using DeviceFailure::DeviceFailure;
};

/// The device has no room for a buffer. All else on it is whole.
class DeviceFull : public DeviceFailure {
 public:
  using DeviceFailure::DeviceFailure;
};

struct GpuFeatures {
  std::string name;
  bool software = false;  ///< It runs on the CPU, and so is no gain.
  bool int64 = false;
  bool float64 = false;
  bool bytes = false;       ///< 8-bit integers, also in buffers.
  bool caps_loops = false;  ///< It silently ends an invocation's loops after 65,535 iterations in all.
  std::size_t max_binding_bytes = 0;
  std::size_t binding_alignment = 0;
  std::size_t max_bindings = 0;
  std::array<std::uint32_t, 3> max_groups{};
};

struct GpuCounts {
  std::uint64_t dispatches = 0;
  std::uint64_t submissions = 0;
  std::uint64_t bytes_uploaded = 0;  ///< Without the uniforms.
  std::uint64_t bytes_downloaded = 0;
  std::uint64_t barriers = 0;          ///< Between commands, where one uses what another wrote.
  std::uint64_t busy_nanoseconds = 0;  ///< What the finished submissions took, if the device has a clock.
  std::uint64_t bytes_reserved = 0;    ///< The device memory that it holds now, in use or not.
};

/// Work takes effect in the order of the calls; the barriers follow from what each binding reads and writes.
/// It is for one thread at a time. Everything but `free` may throw `DeviceLost`.
class Gpu {
 public:
  enum class Buffer : std::uint32_t { None };
  enum class Kernel : std::uint32_t {};

  struct Binding {
    Buffer buffer = Buffer::None;  ///< `None` binds a few bytes that mean nothing.
    std::size_t offset = 0;
    std::size_t bytes = 0;
    bool writes = false;
  };

  Gpu() = default;
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  virtual ~Gpu() = default;

  [[nodiscard]] virtual const GpuFeatures& features() const = 0;
  [[nodiscard]] virtual GpuCounts counts() const = 0;

  /// Uninitialised. Its memory is reused once it is freed.
  /// @throws DeviceFull
  virtual Buffer allocate(std::size_t bytes) = 0;
  /// Work that is under way may still use it.
  virtual void free(Buffer buffer) noexcept = 0;

  virtual void upload(Buffer to, std::size_t offset, std::span<const std::byte> bytes) = 0;
  /// Submits what is waiting, and waits for it.
  virtual void download(Buffer from, std::size_t offset, std::span<std::byte> bytes) = 0;
  virtual void copy(Buffer from, std::size_t from_offset, Buffer to, std::size_t to_offset,
                    std::size_t bytes) = 0;

  /// A compute shader, `main`. In set 0, binding 0 is a uniform block of at most 16 KiB, and bindings 1 to
  /// `buffers` are storage buffers. The same code gives the same kernel.
  virtual Kernel kernel(std::span<const std::uint32_t> spirv, std::size_t buffers) = 0;
  virtual void dispatch(Kernel kernel, std::span<const std::byte> uniforms, std::span<const Binding> bindings,
                        std::array<std::uint32_t, 3> groups) = 0;

  /// Sends what is waiting, if anything, without waiting for it. A machine does so at the end of each tick.
  virtual void submit() = 0;
  /// Sends what is waiting, and waits for all work.
  virtual void finish() = 0;
};

}  // namespace toco
