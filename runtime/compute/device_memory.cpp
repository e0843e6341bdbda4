#include "runtime/compute/device_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "vm/blocks.h"

namespace toco::compute {
namespace {

constexpr VkDeviceSize smallest_block = VkDeviceSize{4} << 20;
/// Blocks that buffers share grow up to this size. A larger buffer has its own.
constexpr VkDeviceSize largest_shared_block = VkDeviceSize{64} << 20;
/// Empty blocks are kept until they come to more than this, and to more than the others.
constexpr VkDeviceSize always_kept = VkDeviceSize{256} << 20;

constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                     VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;

VkDeviceSize largest_local_heap(VkPhysicalDevice device) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  VkDeviceSize largest = 0;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
  }
  return largest;
}

/// Makes room for `count` items now, so that adding them later cannot fail.
template <class T>
void make_room(std::vector<T>& items, std::size_t count) {
  if (items.capacity() < count) items.reserve(2 * count + 16);
}

[[noreturn]] void refuse(VkDeviceSize bytes, std::size_t reserved) {
  throw DeviceFull(fmt::format("it has no room for {:.1f} MiB more, with {} MiB taken",
                               static_cast<double>(bytes) / (1 << 20), reserved >> 20));
}

}  // namespace

DeviceMemory::DeviceMemory(const vulkan::Device& device, std::function<void()> before_release)
    : device_(&device),
      before_release_(std::move(before_release)),
      alignment_(std::max<VkDeviceSize>(256, device.properties().limits.minStorageBufferOffsetAlignment)),
      heap_size_(largest_local_heap(device.physical())) {}

Gpu::Buffer DeviceMemory::allocate(std::size_t bytes) {
  if (bytes > heap_size_) refuse(bytes, reserved_);
  const VkDeviceSize size = (std::max<VkDeviceSize>(bytes, 1) + alignment_ - 1) / alignment_ * alignment_;
  if (unused_names_.empty()) {
    make_room(unused_names_, pieces_.size());
    pieces_.emplace_back();
    unused_names_.push_back(static_cast<Gpu::Buffer>(pieces_.size() - 1));
  }
  Piece piece = take_best_gap(size);
  if (piece.block == nullptr) {
    grow(size);
    piece = take_best_gap(size);
  }
  const Gpu::Buffer name = unused_names_.back();
  unused_names_.pop_back();
  pieces_[static_cast<std::size_t>(name)] = piece;
  return name;
}

void DeviceMemory::free(Gpu::Buffer buffer) noexcept {
  if (buffer == Gpu::Buffer::None) return;
  auto [block, place] = std::exchange(pieces_[static_cast<std::size_t>(buffer)], {});
  unused_names_.push_back(buffer);
  --block->buffers;
  std::vector<Gap>& gaps = block->gaps;
  auto next = std::ranges::lower_bound(gaps, place.offset, {}, &Gap::offset);
  if (next != gaps.end() && next->offset == place.offset + place.size) {
    place.size += next->size;
    next = gaps.erase(next);
  }
  if (next != gaps.begin() && std::prev(next)->offset + std::prev(next)->size == place.offset) {
    std::prev(next)->size += place.size;
  } else {
    gaps.insert(next, place);
  }
}

Range DeviceMemory::range_of(Gpu::Buffer buffer) const {
  const Piece& piece = pieces_[static_cast<std::size_t>(buffer)];
  return {piece.block->buffer.get(), piece.place.offset, piece.place.size};
}

DeviceMemory::Piece DeviceMemory::take_best_gap(VkDeviceSize size) {
  Block* home = nullptr;
  std::size_t best = 0;
  for (const std::unique_ptr<Block>& block : blocks_) {
    // A small buffer would keep a huge block from ever going back.
    if (block->buffer.size() > largest_shared_block && size < block->buffer.size() / 4) continue;
    for (std::size_t k = 0; k < block->gaps.size(); ++k) {
      const VkDeviceSize room = block->gaps[k].size;
      if (room < size || (home != nullptr && room >= home->gaps[best].size)) continue;
      home = block.get();
      best = k;
    }
  }
  if (home == nullptr) return {};
  make_room(home->gaps, home->buffers + 2);
  ++home->buffers;
  Gap& gap = home->gaps[best];
  const Piece piece{home, {gap.offset, size}};
  gap = {gap.offset + size, gap.size - size};
  if (gap.size == 0) home->gaps.erase(home->gaps.begin() + static_cast<std::ptrdiff_t>(best));
  return piece;
}

void DeviceMemory::grow(VkDeviceSize size) {
  VkDeviceSize idle = 0;
  for (const std::unique_ptr<Block>& block : blocks_) idle += block->buffers == 0 ? block->buffer.size() : 0;
  if (idle > always_kept && idle > reserved_ - idle) release_empty_blocks();
  try {
    // An array that grows a little still fits its old block.
    add_block(std::max<VkDeviceSize>(
        Blocks::round_up(size), std::clamp<VkDeviceSize>(reserved_, smallest_block, largest_shared_block)));
  } catch (const DeviceFull&) {
    release_empty_blocks();
    add_block(size);
  }
}

void DeviceMemory::add_block(VkDeviceSize size) {
  // Some drivers promise more than the heap holds, and fail only when it is used.
  if (reserved_ + size > heap_size_) refuse(size, reserved_);
  try {
    blocks_.push_back(std::make_unique<Block>(
        Block{vulkan::Buffer(*device_, size, usage, vulkan::Buffer::Place::Device), {{0, size}}}));
  } catch (const DeviceFull&) {
    refuse(size, reserved_);
  }
  reserved_ += size;
}

void DeviceMemory::release_empty_blocks() {
  const auto is_empty = [](const std::unique_ptr<Block>& block) { return block->buffers == 0; };
  if (std::ranges::none_of(blocks_, is_empty)) return;
  before_release_();
  std::erase_if(blocks_, is_empty);
  reserved_ = 0;
  for (const std::unique_ptr<Block>& block : blocks_) reserved_ += block->buffer.size();
}

}  // namespace toco::compute
