#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toco {

/// The candidate that `wanted` is most likely a slip for, if any is close. Of equally close ones, the first.
std::optional<std::string> near_name(std::string_view wanted, const std::vector<std::string>& candidates);

}  // namespace toco
