#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/heap.h"
#include "vm/json.h"
#include "vm/type.h"

namespace toco {

/// The leaves of the value of `type` that `json` spells; the reverse of `append_json`. The caller owns the
/// `Ref`s.
/// @throws Error, which starts with the faulty part's path (such as `name[2].x`) and says what was expected.
std::vector<Word> read_value(const Json& json, const Type& type, Heap& heap, std::string_view name);

/// For a message about an unknown `name`: "did you mean ...?", or a list of the `known` names, which are
/// `plural`.
std::string suggest_name(std::string_view name, std::span<const std::string_view> known,
                         std::string_view plural);

}  // namespace toco
