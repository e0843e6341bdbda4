#pragma once

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <future>
#include <list>
#include <memory>

namespace toco {

/// Some bytes, which count towards a total for as long as it lives.
class Charge {
 public:
  explicit Charge(std::size_t& total, std::size_t bytes = 0) : total_(total) { set(bytes); }
  ~Charge() { set(0); }
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;

  void set(std::size_t bytes) {
    total_ += bytes - bytes_;
    bytes_ = bytes;
  }

 private:
  std::size_t& total_;
  std::size_t bytes_ = 0;
};

/// Where keyframes get their bytes. The first touch of new pages takes from twice to thirty times as long as
/// copying into them, and would stall a frame. So whenever a large block is taken, another thread makes one
/// like it ready for the next keyframe.
class KeyframeMemory {
 public:
  struct Free {
    void operator()(std::byte* block) const { std::free(block); }
  };
  struct Block {
    std::unique_ptr<std::byte, Free> bytes;
    std::size_t size = 0;  ///< At least what was asked for.
  };

  /// Blocks that wait to be taken come to at most `most_spare` bytes.
  explicit KeyframeMemory(std::size_t most_spare) : most_spare_(most_spare) {}

  /// The caller charges it to `total`.
  Block take(std::size_t size);
  /// Whether `take` might have to wait for the other thread.
  [[nodiscard]] bool is_busy() const;
  /// How long `take` has waited for new pages, in all.
  [[nodiscard]] std::chrono::steady_clock::duration waited() const { return waited_; }

  /// The bytes of all keyframes and spare blocks.
  std::size_t& total() { return total_; }
  [[nodiscard]] std::size_t total() const { return total_; }

 private:
  struct Spare {
    Spare(std::size_t bytes, std::size_t& total);
    std::size_t size;
    Charge charge;
    std::future<Block> block;
  };

  void prepare(std::size_t size);

  std::size_t most_spare_;
  std::size_t total_ = 0;
  std::list<Spare> spares_;  ///< Oldest first.
  std::chrono::steady_clock::duration waited_{};
};

}  // namespace toco
