#pragma once

#include <span>
#include <string_view>

namespace toco {

/// The candidate that `name` is most likely a slip for, or an empty view if none is close.
/// A wrong letter case and a missing `module.` prefix count as close.
std::string_view near_name(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace toco
