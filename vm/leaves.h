#pragma once

#include <cstddef>

#include "vm/array.h"

namespace toco {

/// Where a value's leaves are: in a row of words, or across the columns of an array.
struct Leaves {
  const Word* words = nullptr;
  const Array* array = nullptr;
  std::size_t item = 0;

  Word operator[](std::size_t leaf) const { return array != nullptr ? array->get(leaf, item) : words[leaf]; }
};

}  // namespace toco
