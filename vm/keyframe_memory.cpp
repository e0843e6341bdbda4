#include "vm/keyframe_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "vm/blocks.h"

namespace toco {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;

KeyframeMemory::Block allocate(std::size_t size, std::size_t alignment) {
  void* bytes = nullptr;
  if (::posix_memalign(&bytes, alignment, std::max<std::size_t>(size, 1)) != 0) throw std::bad_alloc();
  return {{static_cast<std::byte*>(bytes), {}}, size};
}

KeyframeMemory::Block allocate_and_touch(std::size_t size) {
  KeyframeMemory::Block block = allocate(size, huge_page);
  ::madvise(block.bytes.get(), size / huge_page * huge_page, MADV_HUGEPAGE);
  volatile std::byte* bytes = block.bytes.get();
  for (std::size_t at = 0; at < size; at += page) bytes[at] = {};
  return block;
}

}  // namespace

KeyframeMemory::Spare::Spare(std::size_t bytes, std::size_t& total)
    : size(bytes),
      charge(total, bytes),
      block(std::async(std::launch::async | std::launch::deferred, allocate_and_touch, bytes)) {}

KeyframeMemory::Block KeyframeMemory::take(std::size_t size) {
  if (size < huge_page) return allocate(size, sizeof(void*));
  // An array that grows or shrinks a little still finds its spare.
  size = Blocks::round_up(size);
  const auto start = std::chrono::steady_clock::now();
  Block block;
  if (const auto spare = std::ranges::find(spares_, size, &Spare::size); spare != spares_.end()) {
    std::future<Block> ready = std::move(spare->block);
    spares_.erase(spare);
    block = ready.get();
  } else {
    block = allocate_and_touch(size);
  }
  if (size <= most_spare_) prepare(size);
  waited_ += std::chrono::steady_clock::now() - start;
  return block;
}

void KeyframeMemory::prepare(std::size_t size) {
  std::size_t held = size;
  for (const Spare& spare : spares_) held += spare.size;
  for (; held > most_spare_; spares_.pop_front()) held -= spares_.front().size;
  spares_.emplace_back(size, total_);
}

bool KeyframeMemory::is_busy() const {
  return std::ranges::any_of(spares_, [](const Spare& spare) {
    return spare.block.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  });
}

}  // namespace toco
