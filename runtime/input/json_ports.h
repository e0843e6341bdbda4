// The ports of std modules that carry little, and seldom. They go by way of JSON, which finds fields and
// cases by name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vm/json.h"
#include "vm/machine.h"

namespace toco {

/// Sets an input to the value that `json` spells, without the fields that its type lacks. If it does not fit
/// even so, as in a module of the user's with the name of a std one, this warns and gives false.
bool set_from_json(Machine& machine, const InputSlot& port, std::string_view json);

/// A text as a JSON string.
std::string json_string(std::string_view text);

/// A slot's value; null if it is absent.
Json json_of(const Machine& machine, const Slot& slot);

/// An object's member; null if it has none of that name.
const Json& member(const Json& object, std::string_view name);

/// 0 for what is no finite number.
double number_of(const Json& json);

/// What the last tick sent on a `RequestPort`. Each has its case's name as `key`, and is the payload.
std::vector<Json> requests_of(const Machine& machine, const OutputSlot& port);

}  // namespace toco
