#include "compiler/text/layout.h"

#include <algorithm>
#include <span>

namespace toco::syntax {
namespace {

constexpr std::size_t step = 2;
constexpr std::size_t deepest_indent = 80;

std::size_t characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

struct Line {
  std::size_t indent = 0;
  std::string code;
  std::string_view comment;  ///< After the code.

  std::size_t width() const { return indent + characters(code); }
};

/// Comments that end neighbouring lines start in one column, if there is room for that.
void join(const std::vector<Line>& lines, std::string& out) {
  for (std::size_t first = 0, end = 0; first < lines.size(); first = end) {
    const auto continues = [&](const Line& line) {
      return !line.comment.empty() && line.indent == lines[first].indent;
    };
    std::size_t column = 0;
    std::size_t longest = 0;
    for (end = first; end < lines.size() && continues(lines[end]); ++end) {
      column = std::max(column, lines[end].width());
      longest = std::max(longest, characters(lines[end].comment));
    }
    end = std::max(end, first + 1);
    const bool aligned = column + 2 + longest <= line_width;
    for (const Line& line : std::span(lines).subspan(first, end - first)) {
      if (!line.code.empty()) out.append(line.indent, ' ').append(line.code);
      if (!line.comment.empty())
        out.append(2 + (aligned ? column - line.width() : 0), ' ').append(line.comment);
      out += '\n';
    }
  }
}

}  // namespace

bool has_comments(const graph::Gap& gap) {
  return std::ranges::any_of(gap.lines, [](const std::string& line) { return !line.empty(); });
}

class Layout::Writer {
 public:
  Writer(const Layout& layout, std::string& out)
      : items_(layout.items_),
        flat_(layout.flat_),
        out_(out),
        next_break_(items_.size()),
        next_forced_(items_.size()) {
    const std::size_t last = items_.size() - 1;
    next_break_[last] = next_forced_[last] = last;
    for (std::size_t i = last; i-- > 0;) {
      const bool is_break = items_[i].kind == Kind::Break;
      next_break_[i] = is_break ? i : next_break_[i + 1];
      next_forced_[i] = is_break && items_[i].where.forced ? i : next_forced_[i + 1];
    }
  }

  void run() {
    for (std::size_t i = 0; i + 1 < items_.size(); ++i) {
      const Item& item = items_[i];
      if (item.kind == Kind::Begin) {
        const bool flush = item.flush && lines_.back().code.empty();
        const std::size_t base = lines_.back().indent;
        groups_.push_back({base, std::min(flush ? base : base + step, deepest_indent), breaks_as_whole(i)});
      } else if (item.kind == Kind::End) {
        groups_.pop_back();
      } else if (item.kind == Kind::Break && is_taken(i)) {
        take(item.where);
      } else {
        lines_.back().code += flat_.substr(item.offset, items_[i + 1].offset - item.offset);
        column_ += items_[i + 1].column - item.column;
      }
    }
    if (lines_.back().code.empty()) lines_.pop_back();
    join(lines_, out_);
  }

 private:
  struct Placed {
    std::size_t base;
    std::size_t indent;
    bool broken;
  };

  /// Whether the items from `from` to `to`, and what clings to them, fit if they start at `column`.
  bool fits(std::size_t column, std::size_t from, std::size_t to) const {
    const Item& stop = items_[std::min(next_break_[to], next_forced_[from])];
    return column + stop.column - items_[from].column + (stop.where.comma ? 1 : 0) <= line_width;
  }

  bool breaks_as_whole(std::size_t index) const {
    const Item& item = items_[index];
    const bool forced_inside = next_forced_[index] < item.until;
    switch (item.group) {
      case Group::List: return item.forced_itself || forced_inside || !fits(column_, index, item.until);
      case Group::Arms: return !forced_inside && !fits(column_, index, item.until);
      case Group::Loose: return false;
    }
    return false;
  }

  bool is_taken(std::size_t index) const {
    const Item& item = items_[index];
    if (item.where.forced) return true;
    const bool overflows = !fits(column_, index, item.until);
    const bool one_line = next_forced_[index] >= item.until;
    switch (item.where.when) {
      case Break::When::WithGroup: return groups_.back().broken;
      case Break::When::Fill: return overflows || (groups_.back().broken && item.group == Group::Arms);
      case Break::When::Overflow: return overflows && one_line;
      case Break::When::Helps:
        return overflows && one_line && fits(groups_.back().indent, index + 1, item.until);
    }
    return false;
  }

  void take(const Break& where) {
    if (where.comma && groups_.back().broken) lines_.back().code += ',';
    std::span<const std::string> rest;
    if (where.gap != nullptr) rest = where.gap->lines;
    if (lines_.back().code.empty()) {
      lines_.pop_back();
    } else if (!rest.empty() && where.gap->trailing) {
      lines_.back().comment = rest.front();
      rest = rest.subspan(1);
    }
    const bool at_start = (lines_.empty() && out_.empty()) || where.blanks == Break::Blanks::DropLeading;
    while (at_start && !rest.empty() && rest.front().empty()) rest = rest.subspan(1);
    while (where.blanks == Break::Blanks::DropTrailing && !rest.empty() && rest.back().empty()) {
      rest = rest.first(rest.size() - 1);
    }
    for (const std::string& line : rest) {
      if (!line.empty() || where.blanks != Break::Blanks::Drop)
        lines_.push_back({groups_.back().indent, line});
    }
    column_ = where.closes ? groups_.back().base : groups_.back().indent;
    lines_.push_back({column_});
  }

  const std::vector<Item>& items_;
  std::string_view flat_;
  std::string& out_;
  std::vector<std::size_t> next_break_;
  std::vector<std::size_t> next_forced_;
  std::vector<Placed> groups_;
  std::vector<Line> lines_{1};
  std::size_t column_ = 0;
};

void Layout::push(Item item, std::string_view flat) {
  item.offset = flat_.size();
  item.column = characters_;
  items_.push_back(item);
  flat_ += flat;
  characters_ += characters(flat);
}

void Layout::text(std::string_view text) { push({}, text); }

std::size_t Layout::begin(Group group, bool flush) {
  open_.push_back({items_.size(), 0});
  push({.kind = Kind::Begin, .group = group, .flush = flush}, "");
  return open_.back().begin;
}

void Layout::end() {
  const Open group = open_.back();
  open_.pop_back();
  if (items_[group.begin].until == 0) items_[group.begin].until = items_.size();
  if (group.last_break != 0) items_[group.last_break].until = items_.size();
  push({.kind = Kind::End}, "");
}

void Layout::add(const Break& where) {
  Open& group = open_.back();
  if (group.last_break != 0) items_[group.last_break].until = items_.size();
  group.last_break = items_.size();
  push({.kind = Kind::Break, .group = items_[group.begin].group, .where = where}, where.flat);
  items_.back().where.forced |= where.gap != nullptr && has_comments(*where.gap);
  items_[group.begin].forced_itself |= items_.back().where.forced && !where.alone;
}

void Layout::hug(std::size_t group) { items_[group].until = items_.size(); }

void Layout::flush(std::string& text) {
  push({}, "");
  Writer(*this, text).run();
  flat_.clear();
  characters_ = 0;
  items_.clear();
}

}  // namespace toco::syntax
