#pragma once

#include <cstddef>

#include "vm/heap.h"

namespace toco {

/// The bytes that the heap's arrays may take in all.
std::size_t limit_of(Heap& heap);

}  // namespace toco
