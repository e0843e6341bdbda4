#pragma once

#include <optional>

#include "vm/state_difference.h"
#include "vm/store/value.h"

namespace toco::store {

/// `toco::first_state_difference` for two values of `take_snapshot`. Their ticks and held inputs do not
/// count.
/// @throws Error if one is damaged or no snapshot, or if its states pass the default memory limit.
std::optional<ValueDifference> first_state_difference(const Value& here, const Value& there);

}  // namespace toco::store
