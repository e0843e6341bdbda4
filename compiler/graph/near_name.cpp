#include "compiler/graph/near_name.h"

#include <algorithm>
#include <cctype>
#include <numeric>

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

/// The count of insertions, deletions, replacements and swaps of neighbours that turn one into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(old.begin(), old.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    older.swap(old);
    old.swap(row);
  }
  return old[b.size()];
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
