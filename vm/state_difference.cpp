#include "vm/state_difference.h"

#include <fmt/core.h>

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "vm/convert.h"

namespace toco {
namespace {

std::vector<CarriedValue> shared_states(const Machine& machine) {
  std::vector<CarriedValue> states;
  for (const StateSlot& state : machine.info().states) {
    const Word* leaves = state.local ? nullptr : machine.read(state);
    if (leaves != nullptr) states.push_back({state.name, state.key, state.type, leaves});
  }
  return states;
}

std::optional<ValueDifference> compare(const CarriedValue* here, const CarriedValue* there) {
  if (here == nullptr || there == nullptr) {
    const auto show = [](const CarriedValue* state) {
      return state != nullptr ? show_briefly(*state->type, state->leaves) : "nothing";
    };
    return ValueDifference{"", show(here), show(there)};
  }
  if (!same_type(*here->type, *there->type))
    return ValueDifference{"", "of type " + to_string(*here->type), "of type " + to_string(*there->type)};
  return first_difference(*here->type, here->leaves, there->leaves, Floats::ByBits);
}

}  // namespace

std::optional<ValueDifference> first_state_difference(const Machine& here, const Machine& there) {
  return first_state_difference(shared_states(here), shared_states(there));
}

std::optional<ValueDifference> first_state_difference(std::span<const CarriedValue> here,
                                                      std::span<const CarriedValue> there) {
  std::map<std::string_view, std::pair<const CarriedValue*, const CarriedValue*>> by_name;
  for (const CarriedValue& state : here) by_name[state.name].first = &state;
  for (const CarriedValue& state : there) by_name[state.name].second = &state;
  for (const auto& [name, pair] : by_name) {
    if (std::optional<ValueDifference> found = compare(pair.first, pair.second)) {
      found->path.insert(0, name);
      return found;
    }
  }
  return std::nullopt;
}

std::string to_string(const ValueDifference& difference) {
  return fmt::format("{}: {} here, {} there", difference.path, difference.left, difference.right);
}

}  // namespace toco
