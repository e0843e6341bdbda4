#include "compiler/quote/fault.h"

#include <fmt/core.h>

#include <algorithm>

namespace toco::quoting {

const Diagnostic* first_error(const Diagnostics& diagnostics) {
  const Diagnostic* first = nullptr;
  for (const Diagnostic& each : diagnostics) {
    if (!is_warning(each.code) && (first == nullptr || each.place.location < first->place.location))
      first = &each;
  }
  return first;
}

std::string describe_without_place(const Diagnostic& diagnostic) {
  return diagnostic.fix.empty() ? diagnostic.message : diagnostic.message + "; " + diagnostic.fix;
}

std::string describe(const Diagnostic& diagnostic, std::uint32_t lines_before) {
  const auto [line, column] = diagnostic.place.location;
  return fmt::format("line {}, column {}: {}", std::max(line, lines_before + 1) - lines_before, column,
                     describe_without_place(diagnostic));
}

}  // namespace toco::quoting
