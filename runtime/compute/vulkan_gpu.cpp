#include "runtime/compute/vulkan_gpu.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace toco::compute {
namespace {

constexpr std::uint32_t loop_probe[] = {
#include "loop_probe.comp.inc"
};

/// Larger downloads go in pieces.
constexpr std::size_t readback_bytes = std::size_t{16} << 20;
/// A tick with more commands than this is submitted in parts, which bounds the memory that they take.
constexpr std::size_t most_recorded = 4096;

constexpr VkPipelineStageFlags work_stages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags work_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags work_reads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
constexpr VkPipelineStageFlags drawing_stages =
    VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT |
    VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | work_stages;
constexpr VkAccessFlags drawing_reads =
    VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | work_reads;

void barrier(VkCommandBuffer commands, VkPipelineStageFlags after, VkAccessFlags written,
             VkPipelineStageFlags before, VkAccessFlags used) {
  const VkMemoryBarrier memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = written, .dstAccessMask = used};
  vkCmdPipelineBarrier(commands, after, before, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

GpuFeatures features_of(const vulkan::Device& device) {
  const VkPhysicalDeviceLimits& limits = device.properties().limits;
  return {.name = device.properties().deviceName,
          .software = device.is_software(),
          .int64 = device.abilities().int64,
          .float64 = device.abilities().float64,
          .bytes = device.abilities().bytes,
          .max_binding_bytes = limits.maxStorageBufferRange,
          .binding_alignment = limits.minStorageBufferOffsetAlignment,
          .max_bindings = std::min({limits.maxPerStageDescriptorStorageBuffers,
                                    limits.maxDescriptorSetStorageBuffers, limits.maxPerStageResources - 1}),
          .max_groups = std::to_array(limits.maxComputeWorkGroupCount)};
}

bool caps_loops(Gpu& gpu) {
  constexpr std::uint32_t rounds = 70'000;
  std::array<std::uint32_t, 2> result{};
  const Gpu::Binding binding{gpu.allocate(sizeof result), 0, sizeof result, true};
  gpu.dispatch(gpu.kernel(loop_probe, 1), std::as_bytes(std::span(&rounds, 1)), {&binding, 1}, {1, 1, 1});
  gpu.download(binding.buffer, 0, std::as_writable_bytes(std::span(result)));
  gpu.free(binding.buffer);
  return result[0] != rounds;
}

}  // namespace

/// After a failure of the driver nothing is known of the work that was recorded, so all counts as lost.
template <class Work>
auto VulkanGpu::guarded(Work work) {
  if (lost_) throw DeviceLost(*lost_);
  try {
    return work();
  } catch (const Error& error) {
    throw DeviceLost(lost_.emplace(error.what()));
  }
}

VulkanGpu::VulkanGpu(const vulkan::Device& device)
    : device_(&device),
      features_(features_of(device)),
      memory_(device, [this] { stop_using_memory(); }),
      pipelines_(device),
      readback_(device, readback_bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT, vulkan::Buffer::Place::Download),
      nothing_(memory_.allocate(1)),
      batches_{Batch(device), Batch(device), Batch(device)} {
  features_.caps_loops = caps_loops(*this);
  counts_ = {};
}

VulkanGpu::~VulkanGpu() {
  loans_.merge(freed_loans_);
  for (const auto& [buffer, lease] : loans_) lease->gpu = nullptr;
}

GpuCounts VulkanGpu::counts() const {
  GpuCounts counts = counts_;
  counts.bytes_reserved = memory_.reserved();
  return counts;
}

Gpu::Buffer VulkanGpu::allocate(std::size_t bytes) {
  if (lost_) throw DeviceLost(*lost_);
  try {
    return memory_.allocate(bytes);
  } catch (const DeviceFull&) {
    throw;
  } catch (const Error& error) {
    throw DeviceLost(lost_.emplace(error.what()));
  }
}

void VulkanGpu::free(Buffer buffer) noexcept {
  auto loan = loans_.extract(buffer);
  if (loan.empty() || loan.mapped().use_count() == 1) return memory_.free(buffer);
  freed_loans_.insert(std::move(loan));
}

std::shared_ptr<const Lease> VulkanGpu::lend(Buffer buffer) {
  if (!loans_.contains(buffer)) loans_.emplace(buffer, std::make_shared<Lease>(Lease{this, buffer}));
  return loans_.at(buffer);
}

void VulkanGpu::upload(Buffer to, std::size_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += Batch::most_staged) {
    const auto piece = bytes.subspan(done, std::min(bytes.size() - done, Batch::most_staged));
    const Access target{part_of(to, offset + done, piece.size()), true};
    guarded([&] {
      const Range source = stage(piece);
      order({&target, 1});
      record_copy(source, target.range);
    });
  }
  counts_.bytes_uploaded += bytes.size();
}

void VulkanGpu::download(Buffer from, std::size_t offset, std::span<std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += readback_bytes) {
    const std::size_t size = std::min(bytes.size() - done, readback_bytes);
    const Access source{part_of(from, offset + done, size)};
    guarded([&] {
      open_batch();
      order({&source, 1});
      record_copy(source.range, {readback_.get(), 0, size});
      barrier(recording_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
              VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
              VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
      wait_for_all();
    });
    std::copy_n(readback_.data(), size, bytes.data() + done);
  }
  counts_.bytes_downloaded += bytes.size();
}

void VulkanGpu::copy(Buffer from, std::size_t from_offset, Buffer to, std::size_t to_offset,
                     std::size_t bytes) {
  if (bytes == 0) return;
  const std::array<Access, 2> command{
      {{part_of(from, from_offset, bytes)}, {part_of(to, to_offset, bytes), true}}};
  guarded([&] {
    open_batch();
    order(command);
    record_copy(command[0].range, command[1].range);
  });
}

Gpu::Kernel VulkanGpu::kernel(std::span<const std::uint32_t> spirv, std::size_t buffers) {
  return guarded([&] { return pipelines_.find_or_make(spirv, buffers); });
}

void VulkanGpu::dispatch(Kernel kernel, std::span<const std::byte> uniforms,
                         std::span<const Binding> bindings, std::array<std::uint32_t, 3> groups) {
  const Pipelines::Pipeline& pipeline = pipelines_[kernel];
  if (bindings.size() != pipeline.layout->buffers)
    throw std::logic_error("a kernel was given the wrong number of buffers");
  if (std::ranges::count(groups, 0U) != 0) return;
  ranges_.resize(1);
  accesses_.clear();
  for (const Binding& binding : bindings) {
    const bool is_empty = binding.buffer == Buffer::None || binding.bytes == 0;
    ranges_.push_back(is_empty ? memory_.range_of(nothing_)
                               : part_of(binding.buffer, binding.offset, binding.bytes));
    accesses_.push_back({ranges_.back(), binding.writes});
  }
  guarded([&] {
    ranges_[0] = stage(uniforms);
    VkDescriptorSet set = batches_.at(current_).descriptors().take(*pipeline.layout, ranges_);
    order(accesses_);
    vkCmdBindPipeline(recording_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
    vkCmdBindDescriptorSets(recording_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout->pipeline.get(), 0, 1,
                            &set, 0, nullptr);
    vkCmdDispatch(recording_, groups[0], groups[1], groups[2]);
  });
  ++counts_.dispatches;
}

void VulkanGpu::submit() {
  std::erase_if(freed_loans_, [&](const auto& loan) {
    if (loan.second.use_count() == 1) memory_.free(loan.first);
    return loan.second.use_count() == 1;
  });
  guarded([&] { send(); });
}

void VulkanGpu::finish() {
  guarded([&] { wait_for_all(); });
}

Range VulkanGpu::share(Buffer buffer) {
  guarded([&] {
    // The earlier submissions did not end in a barrier for drawing.
    if (!std::exchange(is_drawn_from_, true)) open_batch();
    send();
  });
  return memory_.range_of(buffer == Buffer::None ? nothing_ : buffer);
}

/// Buffers lie side by side, so no driver or layer would notice a range that ran over into the next.
Range VulkanGpu::part_of(Buffer buffer, std::size_t offset, std::size_t bytes) const {
  const Range whole = memory_.range_of(buffer);
  if (offset > whole.range || bytes > whole.range - offset) {
    throw std::logic_error(
        fmt::format("{} bytes from {} do not fit a device buffer of {}", bytes, offset, whole.range));
  }
  return {whole.buffer, whole.offset + offset, bytes};
}

/// Makes ready for one more command.
Batch& VulkanGpu::open_batch() {
  if (recorded_ >= most_recorded) send();
  Batch& batch = batches_.at(current_);
  if (recording_ == VK_NULL_HANDLE) {
    counts_.busy_nanoseconds += batch.wait();
    recording_ = batch.begin();
    if (is_drawn_from_) barrier(recording_, drawing_stages, 0, work_stages, 0);
  }
  ++recorded_;
  return batch;
}

/// Opens a batch that holds the bytes.
Range VulkanGpu::stage(std::span<const std::byte> bytes) {
  for (;; send()) {
    if (const std::optional<Range> range = open_batch().stage(bytes)) return *range;
  }
}

void VulkanGpu::order(std::span<const Access> command) {
  if (!hazards_.needs_barrier(command)) return;
  barrier(recording_, work_stages, work_writes, work_stages, work_reads | work_writes);
  ++counts_.barriers;
}

void VulkanGpu::record_copy(const Range& from, const Range& to) {
  const VkBufferCopy region{from.offset, to.offset, to.range};
  vkCmdCopyBuffer(recording_, from.buffer, to.buffer, 1, &region);
}

void VulkanGpu::send() {
  if (recording_ == VK_NULL_HANDLE) return;
  if (is_drawn_from_) barrier(recording_, work_stages, work_writes, drawing_stages, drawing_reads);
  recording_ = VK_NULL_HANDLE;
  recorded_ = 0;
  batches_.at(std::exchange(current_, (current_ + 1) % batches_.size())).submit();
  ++counts_.submissions;
}

void VulkanGpu::wait_for_all() {
  send();
  for (std::size_t k = 0; k < batches_.size(); ++k)
    counts_.busy_nanoseconds += batches_.at((current_ + k) % batches_.size()).wait();
}

void VulkanGpu::stop_using_memory() {
  guarded([&] {
    wait_for_all();
    vulkan::check(vkQueueWaitIdle(device_->queue()), "finish drawing");
  });
  for (Batch& batch : batches_) batch.descriptors().forget_contents();
}

std::shared_ptr<VulkanGpu> open_headless_gpu(bool accept_software) {
  struct Parts {
    vulkan::Instance instance;
    vulkan::Device device{instance};
    std::optional<VulkanGpu> gpu;
  };
  const auto parts = std::make_shared<Parts>();
  if (parts->device.is_software() && !accept_software) return nullptr;
  return {parts, &parts->gpu.emplace(parts->device)};
}

}  // namespace toco::compute
