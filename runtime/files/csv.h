// Tables as spreadsheets save them.
#pragma once

#include <string_view>

#include "vm/heap.h"
#include "vm/json.h"
#include "vm/type.h"

namespace toco::files {

/// The table in a text with `\n` line ends, as JSON that `read_value` takes for `type`. That is an array of
/// records, for a table with a header; an array of arrays or a grid, for one without; or a plain array of all
/// the cells. The heap is only for trying cells.
/// Unless it `is_save`, which the program wrote, empty rows and columns at its ends are no part of it, and a
/// row of totals is refused.
/// @throws Error, naming the line and the column.
Json read_csv(std::string_view text, const Type& type, Heap& heap, bool is_save);

}  // namespace toco::files
