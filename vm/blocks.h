// The raw memory under a `Heap`.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <map>
#include <new>
#include <vector>

namespace toco {

/// Hands out blocks that are 64-byte aligned, with `array_slack` readable bytes on both sides. Small ones
/// are carved from slabs and kept on a free list for each size; large ones are mapped one by one, and cached.
/// Larger blocks start at differing offsets in a page, so that walking several in step does not keep hitting
/// one cache set.
class Blocks {
 public:
  /// It never maps more than `most` bytes at a time.
  explicit Blocks(std::size_t most) : most_(most) {}
  ~Blocks();
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;

  /// The size of the block that holds `bytes`: a multiple of 64, with eight sizes to each doubling.
  static constexpr std::size_t round_up(std::size_t bytes) {
    const std::size_t step = std::size_t{1} << step_bits(bytes);
    return (bytes + step - 1) & ~(step - 1);
  }

  /// `size` is a result of `round_up`.
  /// @throws LimitError if the system refuses, or past the bound on mapped bytes.
  void* take(std::size_t size) {
    if (size > largest_small) return take_large(size);
    FreeBlock*& head = free_[size_class(size)];
    if (head == nullptr) return carve(size);
    FreeBlock* block = head;
    head = block->next;
    return block;
  }

  /// `size` is the one that the block was taken with.
  void give_back(void* block, std::size_t size) {
    if (size > largest_small) {
      give_back_large(block);
    } else {
      FreeBlock*& head = free_[size_class(size)];
      head = new (block) FreeBlock{head};
    }
  }

  [[nodiscard]] std::size_t system_allocations() const { return system_allocations_; }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };
  struct Mapping {
    std::byte* start;
    std::size_t size;
  };
  struct CachedBlock {
    void* block;
    std::size_t size;
  };

  static constexpr std::size_t largest_small = std::size_t{1} << 20;

  static constexpr int step_bits(std::size_t bytes) {
    return static_cast<int>(std::bit_width((bytes - 1) | 1023)) - 4;
  }
  static constexpr std::size_t size_class(std::size_t size) {
    const int bits = step_bits(size);
    return static_cast<std::size_t>(bits - 6) * 8 + (size >> bits) - 1;
  }

  void* carve(std::size_t size);
  void* take_large(std::size_t size);
  void give_back_large(void* block);
  void drop_oldest_cached();
  Mapping map(std::size_t size);
  std::size_t next_page_offset();

  struct LargeBlock {
    Mapping mapping;
    std::size_t size;
  };

  std::array<FreeBlock*, 96> free_{};
  std::byte* slab_next_ = nullptr;
  std::size_t slab_left_ = 0;
  std::vector<Mapping> slabs_;

  std::map<void*, LargeBlock> large_;  ///< In use or cached.
  std::vector<CachedBlock> cache_;     ///< Oldest first.
  std::size_t cached_bytes_ = 0;
  std::size_t large_in_use_ = 0;
  std::size_t large_peak_ = 0;

  std::size_t most_;
  std::size_t mapped_ = 0;
  std::size_t page_offset_ = 0;
  std::size_t system_allocations_ = 0;
};

}  // namespace toco
