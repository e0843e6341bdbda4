#include "vm/blocks.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "vm/array.h"
#include "vm/error.h"

namespace toco {
namespace {

/// Addresses this far apart share a cache set, and the processor may mistake one for the other.
constexpr std::size_t alias_period = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t first_slab = std::size_t{256} << 10;
constexpr std::size_t later_slab = 4 * huge_page;
constexpr std::size_t smallest_staggered = std::size_t{16} << 10;
constexpr std::size_t always_cached = std::size_t{64} << 20;

std::size_t gap_to_multiple(const void* at, std::size_t multiple) {
  return -reinterpret_cast<std::uintptr_t>(at) % multiple;
}

}  // namespace

Blocks::~Blocks() {
  for (const Mapping& slab : slabs_) ::munmap(slab.start, slab.size);
  for (const auto& [block, large] : large_) ::munmap(large.mapping.start, large.mapping.size);
}

void* Blocks::carve(std::size_t size) {
  static_assert(size_class(largest_small) + 1 == std::tuple_size_v<decltype(free_)>);
  const std::size_t spaced = size + alias_period;
  if (slab_left_ < spaced) {
    // A small program stays within the first slab, and is spared the clearing of a huge page.
    const bool modest = slabs_.empty() && spaced + 2 * array_slack <= first_slab;
    const Mapping slab = slabs_.emplace_back(map(modest ? first_slab : later_slab));
    slab_next_ = slab.start + array_slack;
    slab_left_ = slab.size - 2 * array_slack;
  }
  const std::size_t gap =
      size < smallest_staggered
          ? 0
          : (gap_to_multiple(slab_next_, alias_period) + next_page_offset()) % alias_period;
  std::byte* block = slab_next_ + gap;
  slab_next_ += gap + size;
  slab_left_ -= gap + size;
  return block;
}

void* Blocks::take_large(std::size_t size) {
  // The tightest fit and, among equals, the one that was used last.
  auto best = cache_.end();
  for (auto at = cache_.begin(); at != cache_.end(); ++at) {
    if (at->size >= size && at->size <= (best != cache_.end() ? best->size : size + size / 2)) best = at;
  }
  CachedBlock found{};
  if (best != cache_.end()) {
    found = *best;
    cache_.erase(best);
    cached_bytes_ -= found.size;
  } else {
    while (cached_bytes_ > std::max(always_cached, 2 * large_peak_)) drop_oldest_cached();
    const std::size_t offset = array_slack + next_page_offset();
    const Mapping mapping = map(offset + size + array_slack);
    found = {mapping.start + offset, size};
    large_[found.block] = {mapping, size};
    // Giving a block back must not fail.
    if (cache_.capacity() < large_.size()) cache_.reserve(2 * large_.size());
  }
  large_in_use_ += found.size;
  large_peak_ = std::max(large_peak_, large_in_use_);
  return found.block;
}

void Blocks::give_back_large(void* block) {
  const std::size_t size = large_.at(block).size;
  cache_.push_back({block, size});
  cached_bytes_ += size;
  large_in_use_ -= size;
}

void Blocks::drop_oldest_cached() {
  const LargeBlock large = large_.extract(cache_.front().block).mapped();
  cache_.erase(cache_.begin());
  cached_bytes_ -= large.size;
  mapped_ -= large.mapping.size;
  ::munmap(large.mapping.start, large.mapping.size);
}

Blocks::Mapping Blocks::map(std::size_t size) {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  size = (size + page - 1) / page * page;
  while (mapped_ + size > most_ && !cache_.empty()) drop_oldest_cached();
  if (mapped_ + size > most_)
    throw LimitError("arrays of many sizes have used up the memory limit; raise it with --memory-limit");

  const std::size_t margin = size >= huge_page ? huge_page : 0;
  void* raw = nullptr;
  while ((raw = ::mmap(nullptr, size + margin, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) ==
         MAP_FAILED) {
    if (cache_.empty()) throw LimitError("the system has no more memory");
    drop_oldest_cached();
  }
  auto* start = static_cast<std::byte*>(raw);
  if (margin != 0) {
    const std::size_t gap = gap_to_multiple(start, huge_page);
    if (gap != 0) ::munmap(start, gap);
    start += gap;
    ::munmap(start + size, margin - gap);
    ::madvise(start, size, MADV_HUGEPAGE);
  }
  mapped_ += size;
  ++system_allocations_;
  return {start, size};
}

std::size_t Blocks::next_page_offset() {
  // 39 of a period's 64 lines is near the golden ratio, which keeps any few successive offsets far apart.
  constexpr std::size_t step = std::size_t{39} * 64;
  page_offset_ = (page_offset_ + step) % alias_period;
  return page_offset_;
}

}  // namespace toco
