// Values that the user types.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vm/heap.h"
#include "vm/type.h"

namespace toco::editor::time {

/// The way from a value to a part of it. Each step is the number of a field, a case or an item.
using Steps = std::vector<std::int32_t>;

/// Reads a value as JSON spells it, where names need no quotes. A text that is not inside another value is
/// taken as it is, and the bare name of a case gives it a payload of zero. The caller owns the `Ref`s.
/// @throws Error, which names the faulty part, starting from `name`.
std::vector<Word> parse_value(std::string_view text, const Type& type, Heap& heap, std::string_view name);

/// A value with one part replaced by what `text` spells. `leaves` are borrowed, and the caller owns the
/// result's `Ref`s.
/// @throws Error also if the value has no such part.
std::vector<Word> with_part(const Type& type, const Word* leaves, std::span<const std::int32_t> steps,
                            std::string_view text, Heap& heap, std::string_view name);

/// JSON without the quotes around its keys, which `parse_value` does not need.
std::string with_bare_keys(std::string_view json);

/// The leaves of an array's item. Its `Ref`s are borrowed.
std::vector<Word> item_leaves(const Array& array, std::size_t index);

}  // namespace toco::editor::time
