// Diagnostics as the one line that an error value holds.
#pragma once

#include <cstdint>
#include <string>

#include "compiler/graph/diagnostic.h"

namespace toco::quoting {

/// The error that stands first in its text, or null.
const Diagnostic* first_error(const Diagnostics& diagnostics);

/// `message; fix`.
std::string describe_without_place(const Diagnostic& diagnostic);

/// `line 3, column 7: message; fix`, for a text that had so many lines put before it.
std::string describe(const Diagnostic& diagnostic, std::uint32_t lines_before = 0);

}  // namespace toco::quoting
