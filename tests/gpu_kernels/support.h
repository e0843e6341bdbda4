#pragma once

#include "tests/compiler/support.h"
#include "tests/gpu/support.h"

namespace toco::testing {

inline constexpr CompileOptions forced{.backend = Backend::Gpu, .cache = false};

/// Passes for a device with other features, and hands its work to a true one.
class DisguisedGpu final : public Gpu {
 public:
  explicit DisguisedGpu(Gpu& gpu) : claimed(gpu.features()), gpu_(gpu) {}

  [[nodiscard]] const GpuFeatures& features() const override { return claimed; }
  [[nodiscard]] GpuCounts counts() const override { return gpu_.counts(); }
  Buffer allocate(std::size_t bytes) override {
    if (bytes > max_allocation) throw DeviceFull("no room");
    return gpu_.allocate(bytes);
  }
  void free(Buffer buffer) noexcept override { gpu_.free(buffer); }
  void upload(Buffer to, std::size_t offset, std::span<const std::byte> bytes) override {
    gpu_.upload(to, offset, bytes);
  }
  void download(Buffer from, std::size_t offset, std::span<std::byte> bytes) override {
    gpu_.download(from, offset, bytes);
  }
  void copy(Buffer from, std::size_t from_offset, Buffer to, std::size_t to_offset,
            std::size_t bytes) override {
    gpu_.copy(from, from_offset, to, to_offset, bytes);
  }
  Kernel kernel(std::span<const std::uint32_t> spirv, std::size_t buffers) override {
    return gpu_.kernel(spirv, buffers);
  }
  void dispatch(Kernel kernel, std::span<const std::byte> uniforms, std::span<const Binding> bindings,
                std::array<std::uint32_t, 3> groups) override {
    for (std::size_t axis = 0; axis < groups.size(); ++axis)
      EXPECT_LE(groups[axis], claimed.max_groups[axis]);
    for (const Binding& binding : bindings) EXPECT_LE(binding.bytes, claimed.max_binding_bytes);
    gpu_.dispatch(kernel, uniforms, bindings, groups);
  }
  void submit() override { gpu_.submit(); }
  void finish() override { gpu_.finish(); }

  GpuFeatures claimed;
  std::size_t max_allocation = SIZE_MAX;

 private:
  Gpu& gpu_;
};

class Kernels : public GpuTest {
 protected:
  void SetUp() override;

  /// Checks that so many ticks give the interpreter's lines and hashes, and gives what the device did. With
  /// `Backend::Auto` it is told of a real GPU.
  GpuCounts compare(const std::string& source, int ticks = 3, Backend backend = Backend::Gpu,
                    const CompileOptions& reference = interpreted);
  /// As `compare`, and every kernel in `step` must have been dispatched.
  void compare_dispatched(const std::string& source, int ticks = 3);
  /// What the device does in the ticks after the first two, if nothing reads its outputs.
  GpuCounts steady_work(const std::shared_ptr<Program>& program, int ticks);

  std::shared_ptr<DisguisedGpu> device;
};

/// Optimised code from the first tick, which reports on itself.
std::shared_ptr<ProfiledProgram> build_profiled(const std::string& source, Backend backend);

}  // namespace toco::testing
