// Where the shared states of two runs of one program differ.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "vm/machine.h"
#include "vm/value_difference.h"

namespace toco {

/// The first part of the shared states that differs, in the order of their names; `left` is `here`. It finds
/// one exactly when `StateHasher` would tell the two apart: local states are left out, -0 is not 0, and all
/// NaNs are one.
std::optional<ValueDifference> first_state_difference(const Machine& here, const Machine& there);

/// The same for states that the caller has chosen. Their types may be of different tables.
std::optional<ValueDifference> first_state_difference(std::span<const CarriedValue> here,
                                                      std::span<const CarriedValue> there);

/// `enemies[12].at.x: 3.5 here, 3.75 there`.
std::string to_string(const ValueDifference& difference);

}  // namespace toco
