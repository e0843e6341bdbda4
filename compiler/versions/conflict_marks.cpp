#include "compiler/versions/conflict_marks.h"

#include <algorithm>
#include <array>

namespace toco::versions {
namespace {

constexpr std::string_view opener = "#<<<<<<< conflict: ";
constexpr std::string_view closer = "#>>>>>>>";

/// By kind. Files hold these words, so they never change.
constexpr std::array<std::string_view, 5> clauses{
    "both sides changed this", "ours removed this, which theirs changed or uses",
    "theirs removed this, which ours changed or uses",
    "the other side uses this one's name for something else", "both sides changed this asset"};

struct Found {
  ConflictMark mark;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t end = 0;
};

std::vector<Found> find_marks(const std::vector<std::string>& lines) {
  std::vector<Found> found;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!line->starts_with(opener)) continue;
    const std::string_view said = std::string_view(*line).substr(opener.size());
    const auto* const clause = std::ranges::find(clauses, said.substr(0, said.find(';')));
    const auto last =
        std::find_if(line, lines.end(), [](const std::string& each) { return each.starts_with(closer); });
    if (clause == clauses.end() || last == lines.end()) continue;
    Found& next = found.emplace_back(Found{{static_cast<ConflictMark::Kind>(clause - clauses.begin())},
                                           line - lines.begin(),
                                           last + 1 - lines.begin()});
    while (++line != last) next.mark.text += line->substr(std::min<std::size_t>(line->size(), 2)) + "\n";
  }
  return found;
}

}  // namespace

std::string_view describe(ConflictMark::Kind kind) { return clauses.at(static_cast<std::size_t>(kind)); }

void add_mark(graph::Gap& gap, const ConflictMark& mark) {
  const bool both = mark.kind == ConflictMark::Kind::BothChanged;
  gap.line_break = true;
  gap.lines.push_back(std::string(opener).append(describe(mark.kind)).append(both ? "; theirs is" : ""));
  for (std::string_view rest = mark.text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    gap.lines.push_back(line.empty() ? "#" : std::string("# ").append(line));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  gap.lines.push_back(std::string(closer).append(both ? " and ours is" : ""));
}

std::vector<ConflictMark> marks_in(const graph::Gap& gap) {
  std::vector<ConflictMark> marks;
  for (Found& found : find_marks(gap.lines)) marks.push_back(std::move(found.mark));
  return marks;
}

void remove_mark(graph::Gap& gap, std::size_t position) {
  const Found found = find_marks(gap.lines).at(position);
  gap.lines.erase(gap.lines.begin() + found.first, gap.lines.begin() + found.end);
  gap.trailing = gap.trailing && found.first > 0;
}

}  // namespace toco::versions
