#pragma once

#include <span>
#include <string_view>

namespace toco {

/// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate that `name` is most likely a slip for, or an empty view if none is close.
/// A wrong letter case and a missing `module.` prefix count as close.
std::string_view near_name(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace toco
