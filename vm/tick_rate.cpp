#include "vm/tick_rate.h"

#include <fmt/core.h>

#include "vm/error.h"

namespace toco {

std::int32_t tick_rate_of(const ProgramInfo& program) {
  std::optional<std::int32_t> stated;
  for (const StateSlot& state : program.states) {
    const Type& type = *state.type;
    if (type.kind != TypeKind::Enum || type.name != "WindowTickRate" || type.leaves.size() != 2) continue;
    if (!state.initial)
      throw Error("`window.tick_rate` needs a constant, since `dt` is the same on every tick of a run");
    const auto rate = from_word<std::int32_t>(state.initial->back());
    if (rate < 1 || rate > max_tick_rate) {
      throw Error(fmt::format("`window.tick_rate` needs a number from 1 to {}, but is given {}",
                              max_tick_rate, rate));
    }
    if (stated.value_or(rate) != rate) {
      throw Error(
          fmt::format("`window.tick_rate` is given both {} and {}; a run has one rate", *stated, rate));
    }
    stated = rate;
  }
  return stated.value_or(default_tick_rate);
}

float tick_length(const ProgramInfo& program, std::optional<std::int32_t> chosen) {
  return 1.0F / static_cast<float>(chosen ? *chosen : tick_rate_of(program));
}

}  // namespace toco
