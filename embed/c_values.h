// Converts between the machine's values, whose arrays are columns, and a host's C structs.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "embed/shapes.h"

namespace toco::embed {

/// Memory for the arrays and texts of one tick's outputs. It is kept, so a steady tick never calls `malloc`.
class Arena {
 public:
  explicit Arena(std::size_t limit) : limit_(limit) {}

  /// Zeroed, and aligned for any shape.
  /// @throws LimitError if all that was taken since `clear` passes the limit.
  std::byte* take(std::size_t count, std::size_t item_size);
  /// Ends the life of all that was taken.
  void clear();

 private:
  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::size_t limit_;
  std::size_t taken_ = 0;
  std::size_t chunk_size_ = 0;  ///< Of the last, which is the largest.
  std::size_t chunk_used_ = 0;
};

/// Reads the C value at `from` into `leaves`, which are zeros. They own their `Ref`s, even if this throws.
/// @throws Error, naming the faulty part of the input `name`; LimitError.
void from_c(const Shape& shape, const std::byte* from, Heap& heap, Word* leaves, std::string_view name);

/// Writes a value to `to`, which is zeros. The result points into `arena` and into the value's own arrays.
/// @throws LimitError
void to_c(const Shape& shape, const Word* leaves, Arena& arena, std::byte* to);

}  // namespace toco::embed
