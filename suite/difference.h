// Values as a failure shows them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vm/array.h"
#include "vm/type.h"

namespace toco::suite {

/// A part in which two values differ.
struct Difference {
  std::string path;  ///< Such as `[3].pos.x`; empty for the whole.
  std::string left;
  std::string right;
};

/// The first part of two values that `==` tells apart: arrays go by index and records by name.
std::optional<Difference> first_difference(const Type& type, const Word* left, const Word* right);

/// The value as JSON, cut short if it is long.
std::string show(const Type& type, const Word* leaves);

/// `3 items`, or `a grid of 4 by 2`.
std::string show_size(const Array* array, int rank);

/// `[3]`, or `[4, 2]` in a grid.
std::string show_index(const Array& array, int rank, std::size_t item);

}  // namespace toco::suite
