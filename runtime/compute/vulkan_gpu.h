// `Gpu` on Vulkan; docs/gpu-runtime.md describes it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/compute/batch.h"
#include "runtime/compute/device_memory.h"
#include "runtime/compute/hazards.h"
#include "runtime/compute/lease.h"
#include "runtime/compute/pipelines.h"
#include "runtime/vulkan/device.h"
#include "vm/gpu.h"

namespace toco::compute {

/// Records work into one command buffer until it is submitted, with at most three submissions under way. It
/// shares the device's queue with whatever draws, so both must be on one thread.
class VulkanGpu final : public Gpu {
 public:
  /// `device` must outlive it. It runs a small kernel, to learn whether the driver caps loops.
  /// @throws Error if the device cannot do that.
  explicit VulkanGpu(const vulkan::Device& device);
  ~VulkanGpu() override;

  [[nodiscard]] const GpuFeatures& features() const override { return features_; }
  [[nodiscard]] GpuCounts counts() const override;
  Buffer allocate(std::size_t bytes) override;
  void free(Buffer buffer) noexcept override;
  void upload(Buffer to, std::size_t offset, std::span<const std::byte> bytes) override;
  void download(Buffer from, std::size_t offset, std::span<std::byte> bytes) override;
  void copy(Buffer from, std::size_t from_offset, Buffer to, std::size_t to_offset,
            std::size_t bytes) override;
  Kernel kernel(std::span<const std::uint32_t> spirv, std::size_t buffers) override;
  void dispatch(Kernel kernel, std::span<const std::byte> uniforms, std::span<const Binding> bindings,
                std::array<std::uint32_t, 3> groups) override;
  void submit() override;
  void finish() override;

  [[nodiscard]] const vulkan::Device& device() const { return *device_; }

  /// Where a buffer is, for drawing from it with no copy: as a storage, vertex or indirect buffer, or as the
  /// source of a transfer. Commands that are submitted to the device's queue after this call see all work so
  /// far, and later work waits for them. They need no barrier of their own, and must not write. The place is
  /// good until the buffer is freed, and holds these items until a kernel updates them.
  Range share(Buffer buffer);
  /// While the lease is held, freeing the buffer is put off. It is for the same thread as all else.
  std::shared_ptr<const Lease> lend(Buffer buffer);

 private:
  template <class Work>
  auto guarded(Work work);
  [[nodiscard]] Range part_of(Buffer buffer, std::size_t offset, std::size_t bytes) const;
  Batch& open_batch();
  Range stage(std::span<const std::byte> bytes);
  void order(std::span<const Access> command);
  void record_copy(const Range& from, const Range& to);
  void send();
  void wait_for_all();
  void stop_using_memory();

  const vulkan::Device* device_;
  GpuFeatures features_;
  GpuCounts counts_;
  DeviceMemory memory_;
  Pipelines pipelines_;
  Hazards hazards_;
  vulkan::Buffer readback_;
  Buffer nothing_;
  std::vector<Range> ranges_;  ///< Of the dispatch at hand, as are the next.
  std::vector<Access> accesses_;
  std::map<Buffer, std::shared_ptr<Lease>> loans_;
  std::map<Buffer, std::shared_ptr<Lease>> freed_loans_;
  std::optional<std::string> lost_;  ///< Why, if it is.
  bool is_drawn_from_ = false;
  VkCommandBuffer recording_ = VK_NULL_HANDLE;  ///< Null if nothing is waiting.
  std::size_t recorded_ = 0;                    ///< Commands in that.
  std::size_t current_ = 0;
  std::array<Batch, 3> batches_;  ///< Destroying them waits for the device, so they come last.
};

/// A `VulkanGpu` with no window, which keeps an instance and a device of its own. The best device is taken.
/// Null if that is a software one, unless `accept_software`.
/// @throws Error with advice if there is no Vulkan driver.
std::shared_ptr<VulkanGpu> open_headless_gpu(bool accept_software = true);

}  // namespace toco::compute
