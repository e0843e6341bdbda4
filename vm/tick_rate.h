// How many ticks a second a program runs at.
//
// `window.tick_rate(n)` leaves a local state of the enum `WindowTickRate` in the program, whose constant
// initial value is the rate. So it is known from `ProgramInfo` alone, before the first tick.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/program.h"

namespace toco {

constexpr std::int32_t default_tick_rate = 60;
constexpr std::int32_t max_tick_rate = 1000;

/// The rate that the program states, or the default.
/// @throws Error if it is no constant, is out of range, or is stated as two different numbers.
std::int32_t tick_rate_of(const ProgramInfo& program);

/// The `dt` of a new run: by the `chosen` rate if there is one, and otherwise by the program's.
/// @throws what `tick_rate_of` does.
float tick_length(const ProgramInfo& program, std::optional<std::int32_t> chosen = {});

}  // namespace toco
