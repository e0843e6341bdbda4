#pragma once

#include <span>
#include <vector>

#include "vm/machine.h"

namespace toco {

/// For each of `states`, the one of `old` that it goes on from, or null. They match by key; or else by a key
/// that grouping or ungrouping would lead to (docs/history.md); or else by name.
/// A name that tells calls apart by their order (`timer.left`, `timer#2.left`) matches nothing.
std::vector<const CarriedValue*> match_states(std::span<const CarriedValue> old,
                                              std::span<const StateSlot> states);

}  // namespace toco
