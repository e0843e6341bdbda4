// The language's types and values as store values, which depend on no memory layout. docs/history.md gives
// the form.
#pragma once

#include <vector>

#include "vm/heap.h"
#include "vm/store/value.h"
#include "vm/type.h"

namespace toco::store {

/// Types that are spelled alike give equal values, whichever table they are from.
Value type_to_value(const Type& type);

/// @throws Damaged
const Type* type_from_value(const Value& value, TypeTable& types);

/// The value whose leaves are `leaves`. It does not hold its type. All NaNs of a type become one.
Value to_value(const Type& type, const Word* leaves);

/// The reverse, for the type that it was written with; vm/convert.h leads on to another. The caller owns the
/// `Ref`s.
/// @throws Damaged if it is no value of that type; LimitError.
std::vector<Word> from_value(const Value& value, const Type& type, Heap& heap);

}  // namespace toco::store
