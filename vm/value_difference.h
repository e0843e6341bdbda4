// Where two values differ, and values as a message shows them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "vm/array.h"
#include "vm/type.h"

namespace toco {

/// A part in which two values differ.
struct ValueDifference {
  std::string path;  ///< Such as `[3].pos.x`; empty for the whole.
  std::string left;
  std::string right;
};

/// When two floats are the same.
enum class Floats : std::uint8_t {
  ByValue,  ///< As for `==`: -0 is 0, and NaN is nothing.
  ByBits,   ///< As for a hash: -0 is not 0, and all NaNs are one.
};

/// The first part in which two values differ: arrays go by index and records by name.
std::optional<ValueDifference> first_difference(const Type& type, const Word* left, const Word* right,
                                                Floats floats = Floats::ByValue);

/// The value as JSON, cut short if it is long.
std::string show_briefly(const Type& type, const Word* leaves);

/// `3 items`, or `a grid of 4 by 2`.
std::string show_size(const Array* array, int rank);

/// `[3]`, or `[4, 2]` in a grid.
std::string show_index(const Array& array, int rank, std::size_t item);

}  // namespace toco
