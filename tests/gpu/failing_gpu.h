#pragma once

#include <algorithm>

#include "vm/gpu.h"

namespace toco {

/// Passes for a real GPU, and fails from its `n`-th call on.
class FailingGpu final : public Gpu {
 public:
  enum class Fault : std::uint8_t {
    Lost,
    Full,  ///< Only allocations count as calls, and only they fail.
  };

  FailingGpu(Gpu& real, Fault fault, int n)
      : real_(real), features_(real.features()), fault_(fault), left_(n) {
    features_.name = "Brittle 3000";
    features_.software = false;
  }

  [[nodiscard]] bool has_failed() const { return left_ < 0; }
  [[nodiscard]] int live_buffers() const { return live_; }

  [[nodiscard]] const GpuFeatures& features() const override { return features_; }
  [[nodiscard]] GpuCounts counts() const override { return real_.counts(); }
  Buffer allocate(std::size_t bytes) override {
    if (fault_ == Fault::Full && left_-- <= 0) throw DeviceFull("it has no room");
    const Buffer buffer = call().allocate(bytes);
    ++live_;
    return buffer;
  }
  void free(Buffer buffer) noexcept override {
    live_ -= buffer != Buffer::None ? 1 : 0;
    real_.free(buffer);
  }
  void upload(Buffer to, std::size_t offset, std::span<const std::byte> bytes) override {
    call().upload(to, offset, bytes);
  }
  void download(Buffer from, std::size_t offset, std::span<std::byte> bytes) override {
    std::ranges::fill(bytes, std::byte{0xcd});
    call().download(from, offset, bytes);
  }
  void copy(Buffer from, std::size_t from_offset, Buffer to, std::size_t to_offset,
            std::size_t bytes) override {
    call().copy(from, from_offset, to, to_offset, bytes);
  }
  Kernel kernel(std::span<const std::uint32_t> spirv, std::size_t buffers) override {
    return call().kernel(spirv, buffers);
  }
  void dispatch(Kernel kernel, std::span<const std::byte> uniforms, std::span<const Binding> bindings,
                std::array<std::uint32_t, 3> groups) override {
    call().dispatch(kernel, uniforms, bindings, groups);
  }
  void submit() override { call().submit(); }
  void finish() override { call().finish(); }

 private:
  Gpu& call() {
    if (fault_ == Fault::Lost && left_-- <= 0) throw DeviceLost("it was unplugged");
    return real_;
  }

  Gpu& real_;
  GpuFeatures features_;
  Fault fault_;
  int left_;
  int live_ = 0;
};

}  // namespace toco
