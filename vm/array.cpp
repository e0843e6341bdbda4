#include "vm/array.h"

namespace toco {

void retain(std::span<const Scalar> leaves, const Word* words) {
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (leaves[i] == Scalar::Ref) retain(as_array(words[i]));
  }
}

void release(std::span<const Scalar> leaves, const Word* words) {
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (leaves[i] == Scalar::Ref) release(as_array(words[i]));
  }
}

}  // namespace toco
