#include "compiler/graph/near_name.h"

#include <algorithm>
#include <cctype>

#include "vm/near_name.h"

namespace toco {
namespace {

constexpr std::size_t longest_compared = 64;

/// Without case and underscores, so that `runSpeed` finds `RUN_SPEED`.
std::string folded(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (c != '_') result += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return result;
}

}  // namespace

std::optional<std::string> near_name(std::string_view wanted, const std::vector<std::string>& candidates) {
  if (wanted.size() > longest_compared) return std::nullopt;
  const std::string target = folded(wanted);
  std::size_t bound = (target.size() + 1) / 3 + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    if (candidate.empty() || candidate == wanted) continue;
    const std::string other = folded(candidate);
    if (std::max(other.size(), target.size()) - std::min(other.size(), target.size()) >= bound) continue;
    if (const std::size_t distance = edit_distance(target, other); distance < bound) {
      bound = distance;
      best = candidate;
    }
  }
  return best;
}

}  // namespace toco
