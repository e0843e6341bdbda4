// Between a `value` and JSON.
#pragma once

#include <string>

#include "vm/json.h"
#include "vm/values/encoding.h"

namespace toco::values {

/// None is `null`, a symbol is a string, a blob is a list of numbers, and a cell with keys is an object.
/// Floats and separators are as in `append_json`.
std::string to_json(const View& value);

/// The bytes of the value. A number with a point or an exponent is a double, as is one past 64 bits.
/// @throws LimitError
std::string from_json(const Json& json);

}  // namespace toco::values
