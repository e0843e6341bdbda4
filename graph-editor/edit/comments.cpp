#include "graph-editor/edit/comments.h"

#include <algorithm>
#include <utility>

namespace toco::editor::edit {

using graph::Gap;

namespace {

Gap take_lines(Gap& gap, std::ptrdiff_t count) {
  const auto end = gap.lines.begin() + count;
  Gap front{{gap.lines.begin(), end}, std::exchange(gap.trailing, false) && count > 0};
  gap.lines.erase(gap.lines.begin(), end);
  return front;
}

}  // namespace

Gap take_trailing(Gap& gap) { return take_lines(gap, gap.trailing && !gap.lines.empty() ? 1 : 0); }

Gap take_heading(Gap& gap) {
  const auto blank = std::find(gap.lines.rbegin(), gap.lines.rend(), "");
  return blank == gap.lines.rend() ? take_trailing(gap) : take_lines(gap, gap.lines.rend() - blank);
}

void prepend(Gap& gap, Gap front) {
  if (front.lines.empty()) return;
  if (front.lines.back().empty() && !gap.lines.empty() && gap.lines.front().empty()) front.lines.pop_back();
  gap.lines.insert(gap.lines.begin(), front.lines.begin(), front.lines.end());
  gap.trailing = front.trailing;
  gap.line_break = true;
}

void set_apart(Gap& gap) {
  Gap trailing = take_trailing(gap);
  prepend(gap, {{""}});
  prepend(gap, std::move(trailing));
}

}  // namespace toco::editor::edit
