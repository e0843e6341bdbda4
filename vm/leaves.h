#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "vm/array.h"

namespace toco {

/// Where a value's leaves are: in a row of words, or across the columns of an array.
struct Leaves {
  const Word* words = nullptr;
  const Array* array = nullptr;
  std::size_t item = 0;

  Word operator[](std::size_t leaf) const { return array != nullptr ? array->get(leaf, item) : words[leaf]; }
};

/// Has `fill(Word*)` write a value over zeros. If that throws, the arrays that it has written are released.
template <class Fill>
void fill_leaves(std::span<const Scalar> leaves, Word* zeros, Fill fill) {
  try {
    fill(zeros);
  } catch (...) {
    release(leaves, zeros);
    throw;
  }
}

/// The same, into a new row of words.
template <class Fill>
std::vector<Word> make_leaves(std::span<const Scalar> leaves, Fill fill) {
  std::vector<Word> words(leaves.size());
  fill_leaves(leaves, words.data(), fill);
  return words;
}

}  // namespace toco
