// The values of a project as upkeep must know them. docs/formats.md and docs/projects.md describe them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "compiler/graph/roots.h"
#include "vm/store/encoding.h"

namespace toco::upkeep {

/// Whether it is a cell whose first item has that key.
bool starts_with_key(const store::Value& value, std::string_view key);

/// Whether it is the list of the nodes of one top-level item.
bool is_definition(const store::Value& value);

/// The cell, with another value for one of its keys.
store::Value with(const store::Value& cell, std::string_view key, const store::Value& value);

/// The steps of one of the editor's stacks, from its top to the first for which `get` gives none.
std::vector<store::Value> steps_from(store::Value top,
                                     const std::function<store::Value(const store::Hash&)>& get);

}  // namespace toco::upkeep
