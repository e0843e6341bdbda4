#include "runtime/compute/batch.h"

#include <algorithm>
#include <array>
#include <utility>

namespace toco::compute {
namespace {

constexpr std::size_t most_staging_buffers = 16;
/// No device asks for uniforms to be aligned further.
constexpr VkDeviceSize staging_alignment = 256;

std::uint64_t clock_mask_of(const vulkan::Device& device) {
  const std::uint32_t bits =
      vulkan::list_of<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device.physical())
          .at(device.queue_family())
          .timestampValidBits;
  return bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
}

vulkan::Buffer staging_buffer(const vulkan::Device& device) {
  return {device, Batch::most_staged, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
          vulkan::Buffer::Place::Upload};
}

}  // namespace

Batch::Batch(const vulkan::Device& device)
    : device_(&device), descriptors_(device), clock_mask_(clock_mask_of(device)), commands_(device) {
  staging_.push_back(staging_buffer(device));
  if (clock_mask_ == 0) return;
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2};
  clock_ = vulkan::make(device.get(), vkCreateQueryPool, vkDestroyQueryPool, info, "create a query pool");
}

VkCommandBuffer Batch::begin() {
  recording_ = commands_.begin();
  descriptors_.start_over();
  staging_in_use_ = 0;
  staged_ = 0;
  if (clock_mask_ != 0) {
    vkCmdResetQueryPool(recording_, clock_.get(), 0, 2);
    // It is written when the earlier submissions have finished, so that no time counts twice.
    vkCmdWriteTimestamp(recording_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock_.get(), 0);
  }
  return recording_;
}

void Batch::submit() {
  if (clock_mask_ != 0)
    vkCmdWriteTimestamp(recording_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock_.get(), 1);
  commands_.submit();
  pending_ = true;
}

std::uint64_t Batch::wait() {
  commands_.wait();
  if (!std::exchange(pending_, false) || clock_mask_ == 0) return 0;
  std::array<std::uint64_t, 2> times{};
  const VkResult result = vkGetQueryPoolResults(device_->get(), clock_.get(), 0, 2, sizeof times,
                                                times.data(), sizeof times[0], VK_QUERY_RESULT_64_BIT);
  vulkan::check(result, "finish computing");
  const std::uint64_t steps = (times[1] - times[0]) & clock_mask_;
  if (result != VK_SUCCESS || steps > clock_mask_ / 2) return 0;
  return static_cast<std::uint64_t>(static_cast<double>(steps) *
                                    device_->properties().limits.timestampPeriod);
}

std::optional<Range> Batch::stage(std::span<const std::byte> bytes) {
  const VkDeviceSize size = (std::max<VkDeviceSize>(bytes.size(), 1) + staging_alignment - 1) /
                            staging_alignment * staging_alignment;
  if (staged_ + size > most_staged) {
    if (staging_in_use_ + 1 == staging_.size() && !add_staging()) return std::nullopt;
    ++staging_in_use_;
    staged_ = 0;
  }
  const vulkan::Buffer& buffer = staging_[staging_in_use_];
  std::ranges::copy(bytes, buffer.data() + staged_);
  return Range{buffer.get(), std::exchange(staged_, staged_ + size), size};
}

bool Batch::add_staging() {
  if (staging_.size() == most_staging_buffers) return false;
  try {
    staging_.push_back(staging_buffer(*device_));
  } catch (const DeviceFull&) {
    return false;
  }
  return true;
}

}  // namespace toco::compute
