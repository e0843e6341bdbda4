#pragma once

#include <string>

#include "vm/json.h"

namespace toco::files {

/// A table that `read_csv` reads back, from a list of objects, of lists or of single values.
/// @throws Error if it is no list.
std::string write_csv(const Json& rows, char separator);

}  // namespace toco::files
