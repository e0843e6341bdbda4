// Carrying a value from one type into another, as an edit of the program asks.
#pragma once

#include <string_view>
#include <vector>

#include "vm/machine.h"

namespace toco {

/// Whether they are alike but for the names of enums, and so have the same leaves. They may be from different
/// tables.
bool same_type(const Type& a, const Type& b);

/// Whether two values of one type have the same bits.
bool identical(const Type& type, const Word* a, const Word* b);

/// Where the parts of a converted value come from that the old value cannot give.
struct Fallback {
  const Word* leaves = nullptr;  ///< A value of the new type, or null for zero. Array items go by index.
  int item_depth = 0;            ///< With `item`: how many arrays deep it stands.
  const Word* item = nullptr;    ///< What all items at that depth fall back on, if not null.
};

/// Adds to `changes` what `convert` would, for any value of these types.
void list_changes(const Type& from, const Type& to, std::string_view name, StateChanges& changes);

/// The value `leaves` of type `from`, as one of type `to`. Fields and cases match by name, but for one that
/// is plainly renamed, and numbers convert as `i32(x)` and its kin do. All else comes from `fallback`. Each
/// part that did not stay as it was adds to `changes`, with a path that starts with `name`. The caller owns
/// the result's `Ref`s; the others are borrowed, and in `heap`.
/// @throws LimitError
std::vector<Word> convert(const Type& from, const Word* leaves, const Type& to, const Fallback& fallback,
                          Heap& heap, std::string_view name, StateChanges& changes);

}  // namespace toco
